package main

import (
	"github.com/spf13/cobra"

	"github.com/goskel/skel/study/report"
)

func newReportCommand() *cobra.Command {
	var o report.Options
	cmd := &cobra.Command{
		Use:   "report TRACE -o FILE.html",
		Short: "Write a page that shows where a run's time went",
		Long: `Report writes one HTML file that opens offline: the findings, a timeline, the original source
beside its skeleton with the time of each line, the traffic between ranks, and the load on links.
The page holds the program's source.`,
		Example: `  skel run solver-skeleton -n 64 --trace run.trace
  skel report run.trace -o run.html`,
		Args: cobra.MatchAll(operands("the trace to report on"), required("out", "the page to write")),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Warn = warner(cmd)
			if err := report.File(cmd.Context(), args[0], o); err != nil {
				return err
			}
			cmd.PrintErrln("wrote", o.Output)
			return nil
		},
	}
	cmd.Flags().StringVarP(&o.Output, "out", "o", "", "write the page to `FILE`")
	cmd.Flags().StringVar(&o.Source, "source", "", "the program or skeleton that ran is now in `DIR`")
	addLoadFlags(cmd.Flags(), &o.Load)
	return cmd
}
