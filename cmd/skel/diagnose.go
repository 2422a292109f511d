package main

import (
	"github.com/spf13/cobra"

	"github.com/goskel/skel/study/diagnose"
)

func newDiagnoseCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "diagnose TRACE [--json]",
		Short: "Say where a run's time went, and which lines are to blame",
		Long: `Diagnose reads a trace, simulated or real. It prints the critical path, the causes of waiting
and advice on the pattern of messages, ranked by the time at stake, and the time of each
line, phase and barrier.`,
		Example: `  skel run solver-skeleton -n 64 --trace run.trace
  skel diagnose run.trace`,
		DisableFlagsInUseLine: true,
		Args:                  operands("the trace to diagnose"),
		RunE: func(cmd *cobra.Command, args []string) error {
			d, err := diagnose.File(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return printAnswer(cmd, d, asJSON)
		},
	}
	addJSONFlag(cmd.Flags(), &asJSON)
	return cmd
}
