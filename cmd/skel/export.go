package main

import (
	"github.com/spf13/cobra"

	"github.com/goskel/skel/study/export"
)

func newExportCommand() *cobra.Command {
	var format export.Format
	var out string
	cmd := &cobra.Command{
		Use:   "export TRACE --format csv [-o PATH]",
		Short: "Print a trace as a table",
		Long: `Export prints a header and a row for each MPI call, each rank's rows in program order.
Peers and roots are world ranks, sites are lines of the original source, and times are
simulated seconds.`,
		Example: `  skel run ./solver -n 4 --trace solver.trace
  skel export solver.trace --format csv -o solver.csv`,
		DisableFlagsInUseLine: true,
		Args:                  cobra.MatchAll(operands("the trace to export"), required("format", "which must be csv")),
		RunE: func(cmd *cobra.Command, args []string) error {
			return export.File(cmd.Context(), args[0], format, out, cmd.OutOrStdout(), warner(cmd))
		},
	}
	cmd.Flags().Func("format", "the `FORMAT` to write: csv", func(name string) (err error) {
		format, err = export.FormatNamed(name)
		return err
	})
	cmd.Flags().StringVarP(&out, "out", "o", "", "write to `PATH` in place of standard output")
	return cmd
}
