package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/goskel/skel"
	"github.com/goskel/skel/internal/manifest"
	"github.com/goskel/skel/simulate/outcome"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/skeleton/profile"
	"github.com/goskel/skel/study/batch"
	"github.com/goskel/skel/study/machinefile"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print skel's version, and those of the formats that it writes",
		Example: "  skel version",
		Args:    operands(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "skel %s, built with %s for %s/%s\nformats: trace %d, skeleton %d, recording %d, profile %d, machine %d, result %d\n",
				skel.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH,
				trace.Version, manifest.Version, outcome.Version, profile.Version, machinefile.Version, batch.Version)
			return err
		},
	}
}
