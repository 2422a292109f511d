package export

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/study/internal/outfile"
	"github.com/goskel/skel/study/internal/wording"
)

// A Format is written either as one file or as a folder.
type Format struct {
	Name   string
	file   func(ctx context.Context, t *trace.Reader, out io.Writer) error
	folder func(ctx context.Context, t *trace.Reader, dir string, warn func(message string)) error
}

var formats = []Format{
	{Name: "csv", file: CSV}, {Name: "perfetto", file: perfetto}, {Name: "pprof", file: pprof},
	{Name: "simgrid", folder: simGrid}, {Name: "otf2", folder: otf2},
}

// Names lists the formats.
func Names() (names []string) {
	for _, f := range formats {
		names = append(names, f.Name)
	}
	return names
}

// FormatNamed returns the format of that name.
func FormatNamed(name string) (Format, error) {
	for _, f := range formats {
		if f.Name == name {
			return f, nil
		}
	}
	return Format{}, fmt.Errorf("unknown format %q; use one of %s", name, strings.Join(Names(), ", "))
}

// File exports the trace at tracePath to outPath or, if that is "", to stdout. warn is told
// what the export lacks.
func File(ctx context.Context, tracePath string, format Format, outPath string, stdout io.Writer, warn func(message string)) error {
	if format.folder != nil && outPath == "" {
		return fmt.Errorf("the format %s is a folder of files; name it with -o", format.Name)
	}
	t, err := trace.Open(tracePath)
	if err != nil {
		return err
	}
	defer t.Close()
	if t.Footer.Partial {
		warn(wording.Partial(tracePath, t.Footer.End) + "; these are the calls that had returned")
	}
	if t.Footer.Finding != "" && format.Name != "csv" {
		warn(fmt.Sprintf("%s is of a run that failed (%s); the calls that never returned are missing, so a replay cannot end", tracePath, t.Footer.Finding))
	}
	out := outfile.File{Flag: "-o", Path: outPath}
	switch {
	case format.folder != nil:
		return out.FillFolder(func(dir string) error { return format.folder(ctx, t, dir, warn) })
	case outPath == "":
		return format.file(ctx, t, stdout)
	}
	if err := outfile.Check([]outfile.File{out}, []outfile.Input{{Path: tracePath, Role: "the trace itself"}}); err != nil {
		return err
	}
	return outfile.Stream(outPath, func(w io.Writer) error { return format.file(ctx, t, w) })
}
