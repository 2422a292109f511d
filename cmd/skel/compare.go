package main

import (
	"github.com/spf13/cobra"

	"github.com/goskel/skel/study/compare"
)

func newCompareCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "compare A.trace B.trace",
		Short: "Show the first MPI call in which two traces differ",
		Long: `Compare checks that two runs made the same MPI calls: op, communicator, peer, tag and
size, and the source line too if either run was a skeleton's. Times and the number of
failed polls do not count. It exits 1 if the runs differ.`,
		Example: `  skel run ./solver -n 4 --trace original.trace
  skel run solver-skeleton -n 4 --trace skeleton.trace
  skel compare original.trace skeleton.trace`,
		DisableFlagsInUseLine: true,
		Args:                  operands("the traces to compare", "the second trace"),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := compare.Files(cmd.Context(), args[0], args[1])
			if err != nil {
				return err
			}
			cmd.PrintErr(result)
			if !result.Same() {
				return errFinding
			}
			return nil
		},
	}
}
