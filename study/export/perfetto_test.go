package export_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	tt "github.com/goskel/skel/study/internal/tracetest"
)

// An event has the fields of the Trace Event Format that complete, flow and metadata events may have.
type event struct {
	Ph, Name, Cat, Bp string
	Pid, Tid          *int
	Ts, Dur           *float64
	ID                *uint64
	Args              map[string]json.RawMessage
}

func nanoseconds(microseconds *float64) int64 { return int64(math.Round(*microseconds * 1000)) }

// The rules are those of the format's specification, and of Perfetto's importer where that is stricter.
func TestPerfettoFollowsTheSpecification(t *testing.T) {
	out, _, _ := exportRun(t, tt.Run{Ranks: 8, Program: pointToPoint}, "perfetto")
	file, err := os.Open(out)
	require.NoError(t, err)
	defer file.Close()
	var whole struct {
		TraceEvents     []event
		DisplayTimeUnit string
		OtherData       map[string]string
	}
	decoder := json.NewDecoder(file)
	decoder.DisallowUnknownFields()
	require.NoError(t, decoder.Decode(&whole))
	assert.Contains(t, []string{"ms", "ns"}, whole.DisplayTimeUnit)

	threads, processOf, flows := map[int][]event{}, map[int]int{}, map[uint64][]event{}
	for _, e := range whole.TraceEvents {
		require.NotEmpty(t, e.Name)
		require.Positive(t, *e.Pid)
		switch e.Ph {
		case "M":
			require.Contains(t, e.Args, map[string]string{"process_name": "name", "thread_name": "name", "process_sort_index": "sort_index"}[e.Name])
			if e.Name == "thread_name" {
				require.NotContains(t, processOf, *e.Tid, "threads are numbered apart")
				processOf[*e.Tid] = *e.Pid
			}
		case "X":
			require.Equal(t, processOf[*e.Tid], *e.Pid)
			require.GreaterOrEqual(t, *e.Dur, 0.0)
			if earlier := threads[*e.Tid]; earlier != nil {
				last := earlier[len(earlier)-1]
				require.LessOrEqual(t, nanoseconds(last.Ts)+nanoseconds(last.Dur), nanoseconds(e.Ts), "slices must nest")
			}
			threads[*e.Tid] = append(threads[*e.Tid], e)
		case "s", "f":
			require.Less(t, *e.ID, uint64(1<<53))
			flows[*e.ID] = append(flows[*e.ID], e)
		default:
			t.Fatalf("unexpected phase %q", e.Ph)
		}
	}

	enclosing := func(e event) event {
		i := slices.IndexFunc(threads[*e.Tid], func(s event) bool {
			return nanoseconds(s.Ts) <= nanoseconds(e.Ts) && nanoseconds(e.Ts) < nanoseconds(s.Ts)+nanoseconds(s.Dur)
		})
		require.GreaterOrEqual(t, i, 0, "a flow event needs a slice around it")
		return threads[*e.Tid][i]
	}
	assert.Len(t, flows, 8*17)
	for _, ends := range flows {
		require.Len(t, ends, 2)
		if ends[0].Ph == "f" {
			slices.Reverse(ends)
		}
		start, finish := ends[0], ends[1]
		require.Equal(t, []string{"s", "f", "e", start.Cat, start.Name}, []string{start.Ph, finish.Ph, finish.Bp, finish.Cat, finish.Name})
		assert.Less(t, *start.Ts, *finish.Ts)
		assert.Contains(t, []string{"MPI_Send", "MPI_Isend", "MPI_Sendrecv"}, enclosing(start).Name)
		assert.Contains(t, []string{"MPI_Recv", "MPI_Wait", "MPI_Waitall", "MPI_Sendrecv"}, enclosing(finish).Name)
	}
	assert.True(t, slices.ContainsFunc(whole.TraceEvents, func(e event) bool { return e.Name == `set "up"` && e.Cat == "phase" }))
}
