package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/goskel/skel/study/extract"
)

func newExtractCommand() *cobra.Command {
	var o extract.Options
	cmd := &cobra.Command{
		Use:   "extract PKG -o DIR",
		Short: "Write the skeleton of a program",
		Long: `Extract writes to DIR a Go module that makes the same MPI calls as the main package PKG,
with its computation replaced by what it costs. It ends by saying what was kept and why.

DIR must be new, empty or an earlier skeleton. If extraction fails, DIR is left as it was.`,
		Example: "  skel extract ./solver -o solver-skeleton",
		Args:    cobra.MatchAll(operands("the package to extract"), required("out", "the folder for the skeleton")),
		RunE: func(cmd *cobra.Command, args []string) error {
			report, err := extract.Package(cmd.Context(), args[0], o)
			if err != nil {
				return err
			}
			cmd.PrintErrf("wrote %s\n%s\n", o.Dir, strings.TrimRight(report.String(), "\n"))
			return nil
		},
	}
	cmd.Flags().StringVarP(&o.Dir, "out", "o", "", "write the skeleton to `DIR`")
	cmd.Flags().BoolVar(&o.Force, "force", false, "replace a skeleton that was edited by hand")
	addLoadFlags(cmd.Flags(), &o.Load)
	return cmd
}
