package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/goskel/skel/study/export"
)

func newExportCommand() *cobra.Command {
	var format export.Format
	var out string
	names := strings.Join(export.Names(), ", ")
	cmd := &cobra.Command{
		Use:   "export TRACE --format FORMAT [-o PATH]",
		Short: "Write a trace for another tool",
		Long: `Export writes a trace in one of these formats:

  csv       a row for each MPI call, each rank's in program order
  perfetto  a timeline with message arrows, for ui.perfetto.dev
  pprof     time by source line, for go tool pprof
  simgrid   a folder with a platform file, for smpirun -replay
  otf2      a folder for Vampir and Scalasca, if skel was built with -tags otf2`,
		Example: `  skel run ./solver -n 4 --trace solver.trace
  skel export solver.trace --format csv -o solver.csv
  skel export solver.trace --format pprof -o solver.pprof && go tool pprof -lines -top solver.pprof`,
		DisableFlagsInUseLine: true,
		Args:                  cobra.MatchAll(operands("the trace to export"), required("format", "one of "+names)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return export.File(cmd.Context(), args[0], format, out, cmd.OutOrStdout(), warner(cmd))
		},
	}
	cmd.Flags().Func("format", "the `FORMAT` to write: "+names, func(name string) (err error) {
		format, err = export.FormatNamed(name)
		return err
	})
	cmd.Flags().StringVarP(&out, "out", "o", "", "write to `PATH` in place of standard output")
	return cmd
}
