package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"

	"github.com/google/pprof/profile"

	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/study/diagnose"
)

// pprof writes a sample for each line and kind of time. The values are means over the ranks, so
// the whole profile is as long as the run.
func pprof(ctx context.Context, t *trace.Reader, out io.Writer) error {
	d, err := diagnose.Trace(ctx, t, diagnose.Options{})
	if err != nil {
		return err
	}
	nanoseconds := func(seconds float64) int64 { return int64(math.Round(seconds * 1e9)) }
	p := &profile.Profile{
		DefaultSampleType: "time", DurationNanos: nanoseconds(d.Seconds),
		Mapping:  []*profile.Mapping{{ID: 1, File: d.Program, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
		Comments: []string{fmt.Sprintf("%d ranks on %s", d.Ranks, d.Machine)},
	}
	for _, name := range []string{"time", "waiting", "caused", "critical"} {
		p.SampleType = append(p.SampleType, &profile.ValueType{Type: name, Unit: "nanoseconds"})
	}
	functions := map[[2]string]*profile.Function{}
	for _, line := range d.Lines {
		key := [2]string{cmp.Or(line.Function, line.File, "unknown"), line.File}
		if functions[key] == nil {
			functions[key] = &profile.Function{ID: uint64(len(p.Function) + 1), Name: key[0], Filename: key[1]}
			p.Function = append(p.Function, functions[key])
		}
		at := &profile.Location{ID: uint64(len(p.Location) + 1), Mapping: p.Mapping[0], Line: []profile.Line{{Function: functions[key], Line: int64(line.Line)}}}
		p.Location = append(p.Location, at)
		add := func(labels map[string][]string, time, waiting, caused, critical float64) {
			if values := [...]int64{nanoseconds(time), nanoseconds(waiting), nanoseconds(caused), nanoseconds(critical)}; values != [4]int64{} {
				p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{at}, Value: values[:], Label: labels})
			}
		}
		add(nil, 0, 0, line.Caused, 0)
		for kind := range diagnose.Kinds {
			var only diagnose.Times
			only[kind] = line.Times[kind]
			add(map[string][]string{"kind": {kind.String()}}, only.Total(), only.Waiting(), 0, line.Critical[kind])
		}
	}
	return p.Write(out)
}
