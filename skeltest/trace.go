package skeltest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"testing"

	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/study/verify"
)

// The environment variable that lets traces be written, and its values. A flag
// would make "go test ./..." fail in every package that does not import this one.
const (
	traceVariable = "SKELTEST_TRACES"
	create        = "create"
	update        = "update"
)

// MatchesTrace asserts that the program pkg makes the calls stored in a trace file,
// from whatever lines. The file is written only if the environment asks:
//
//	SKELTEST_TRACES=create go test   # writes the traces that are missing
//	SKELTEST_TRACES=update go test   # also replaces those that no longer match
//
// A run that fails is never stored, and a file that is not a trace is never replaced.
func MatchesTrace(t testing.TB, pkg, file string, o Options) bool {
	t.Helper()
	var wrote, outdated bool
	passed := passes(t, o, func(ctx context.Context, v verify.Options) (report *verify.Report, err error) {
		if wrote, err = refresh(ctx, pkg, file, os.Getenv(traceVariable), v); err != nil {
			return nil, err
		}
		// A trace that was just written is checked too, which catches a program that does not repeat itself.
		report, err = verify.Trace(ctx, pkg, file, v)
		if isDamaged(err) {
			err = fmt.Errorf("%w\nrestore it, or run the test with %s=%s", err, traceVariable, update)
		}
		outdated = err == nil && !report.Passed()
		return report, err
	})
	if wrote {
		t.Logf("wrote %s", file)
	} else if outdated {
		t.Logf("if the change is meant, run the test with %s=%s", traceVariable, update)
	}
	return passed
}

// refresh writes the trace file if it needs that and the mode allows it, and reports whether it did.
func refresh(ctx context.Context, pkg, file, mode string, v verify.Options) (bool, error) {
	_, err := os.Stat(file)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case mode != "" && mode != create && mode != update:
		return false, fmt.Errorf("%s=%s: use %s to write missing traces, or %s to replace outdated ones too", traceVariable, mode, create, update)
	case missing && mode == "":
		return false, fmt.Errorf("%s does not exist; to write it, run the test with %s=%s", file, traceVariable, create)
	case missing:
		err := verify.Store(ctx, pkg, file, false, v)
		if errors.Is(err, fs.ErrExist) { // A parallel test was first.
			return false, nil
		}
		return err == nil, err
	case mode != update:
		return false, nil
	}
	v.Warn, v.Progress = func(string) {}, func(verify.Agreement) {}
	if report, err := verify.Trace(ctx, pkg, file, v); !isDamaged(err) && (err != nil || report.Passed()) {
		return false, err
	}
	err = verify.Store(ctx, pkg, file, true, v)
	return err == nil, err
}

func isDamaged(err error) bool {
	return errors.Is(err, trace.ErrCutOff) || errors.Is(err, trace.ErrCorrupt)
}
