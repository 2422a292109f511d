package main

import (
	"github.com/spf13/cobra"

	"github.com/goskel/skel/study/diff"
)

func newDiffCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "diff A.trace B.trace [--json]",
		Short: "Show how performance changed between two runs",
		Long: `Diff says what differed in machine, ranks, arguments and source, and how the time changed by
kind, phase and line. Lines are matched across edits. To check that two runs made the same
calls, use compare.`,
		Example: `  skel run solver-skeleton -n 64 --trace before.trace
  skel run solver-skeleton -n 64 --trace after.trace --set network.latency=2us
  skel diff before.trace after.trace`,
		DisableFlagsInUseLine: true,
		Args:                  operands("the traces to compare", "the second trace"),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := diff.Files(cmd.Context(), [2]string(args))
			if err != nil {
				return err
			}
			return printAnswer(cmd, result, asJSON)
		},
	}
	addJSONFlag(cmd.Flags(), &asJSON)
	return cmd
}
