package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/study/internal/outfile"
	"github.com/goskel/skel/study/internal/wording"
)

// A Format writes a trace to out.
type Format func(ctx context.Context, t *trace.Reader, out io.Writer) error

// FormatNamed returns the format of that name.
func FormatNamed(name string) (Format, error) {
	if name == "csv" {
		return CSV, nil
	}
	return nil, fmt.Errorf("unknown format %q; use csv", name)
}

// File exports the trace at tracePath to the file outPath or, if that is "", to
// stdout. It leaves no file that is only part of the export. warn is told if the
// trace is partial.
func File(ctx context.Context, tracePath string, format Format, outPath string, stdout io.Writer, warn func(message string)) error {
	t, err := trace.Open(tracePath)
	if err != nil {
		return err
	}
	defer t.Close()
	if t.Footer.Partial {
		warn(wording.Partial(tracePath, t.Footer.End) + "; these are the calls that had returned")
	}
	if outPath == "" {
		return format(ctx, t, stdout)
	}
	err = outfile.Check([]outfile.File{{Flag: "-o", Path: outPath}}, []outfile.Input{{Path: tracePath, Role: "the trace itself"}})
	if err != nil {
		return err
	}
	out, err := os.Create(outPath)
	if err != nil {
		return err
	}
	if err = errors.Join(format(ctx, t, out), out.Close()); err != nil {
		if info, statErr := os.Lstat(outPath); statErr == nil && info.Mode().IsRegular() {
			os.Remove(outPath)
		}
	}
	return err
}
