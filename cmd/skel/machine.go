package main

import (
	"github.com/spf13/cobra"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/study/machinefile"
)

func newMachineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "machine list|show",
		Short: "List the preset machines, or print one as a file to edit",
		Example: `  skel machine list
  skel machine show frontier > mine.toml`,
		// Without these, cobra answers a misspelt subcommand with help and success.
		Args: operands(),
		RunE: func(cmd *cobra.Command, _ []string) error { return usageError(cmd, "missing list or show") },
	}
	cmd.AddCommand(newMachineListCommand(), newMachineShowCommand())
	return cmd
}

func newMachineListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the preset machines",
		Example: "  skel machine list",
		Args:    operands(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return machinefile.List(cmd.OutOrStdout()) },
	}
}

func newMachineShowCommand() *cobra.Command {
	r := machinefile.Request{Machine: machine.Default}
	cmd := &cobra.Command{
		Use:   "show [NAME|FILE] [flags]",
		Short: "Print a machine as a file to edit",
		Long: `Show prints a preset or a machine file with every key, its meaning, and whether its
value is published or assumed. The output is itself a machine file. With no operand
it prints ` + machine.Default + `.`,
		Example: `  skel machine show frontier > mine.toml
  skel machine show mine.toml --set network.routing=valiant -n 4096`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return operands("the machine")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if r.Warn = warner(cmd); len(args) > 0 {
				r.Machine = args[0]
			}
			return machinefile.Show(cmd.OutOrStdout(), r)
		},
	}
	addSetFlag(cmd.Flags(), &r.Settings)
	cmd.Flags().FuncP("ranks", "n", "check that `N` ranks fit, and print the shape that auto gives them", func(text string) (err error) {
		r.Ranks, err = parseRanks(text)
		return err
	})
	return cmd
}
