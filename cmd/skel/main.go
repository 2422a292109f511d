// Skel turns a Go MPI program into a skeleton that keeps its communication and
// the cost of its computation, runs either on a simulated machine, and checks
// that they communicate alike. Run "skel help" for the commands.
//
// This package holds flags and printing. The work is done under study.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/goskel/skel"
	"github.com/goskel/skel/internal/launch"
	"github.com/goskel/skel/study/run"
)

// Exit statuses other than success.
const (
	exitFinding     = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// errFinding is what a command returns once it has printed a finding.
var errFinding = errors.New("finding")

func main() {
	// Nearly all that loading allocates stays live, so collecting a small heap is wasted
	// work. The ballast puts off the first collection; never touched, it takes no memory.
	ballast := make([]byte, 64<<20)
	status := execute()
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

func execute() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// The first signal lets the command clean up; a second ends it at once.
	context.AfterFunc(ctx, stop)
	// Nor may a reader that leaves early, like head, end the command before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	err := newRootCommand().ExecuteContext(ctx)
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return 0
	case ctx.Err() != nil, errors.Is(err, launch.ErrInterrupted):
		fmt.Fprintln(os.Stderr, "skel: interrupted")
		return exitInterrupted
	case errors.Is(err, errFinding):
		return exitFinding
	}
	if failure, failed := errors.AsType[*run.Failure](err); failed {
		fmt.Fprintln(os.Stderr, failure)
		return exitFinding
	}
	fmt.Fprintln(os.Stderr, "skel:", strings.TrimRight(err.Error(), "\n"))
	return exitBadInput
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "skel",
		Short: "Extract, simulate and verify skeletons of Go MPI programs",
		Long: `Skel turns a Go MPI program into a skeleton: a readable program with the same
communication and the cost of the computation, but none of the computation. It runs
either one on a simulated machine, with no MPI installed.

Exit status: 0 success; 1 a finding (traces differ, deadlock, a rank failed);
2 bad usage or input.`,
		Example: `  skel extract ./solver -o solver-skeleton
  skel verify ./solver -n 4,6 -- -steps 20
  skel run solver-skeleton -n 4096 -- -steps 50`,
		SilenceErrors: true,
		SilenceUsage:  true,
		Version:       skel.Version(),
	}
	root.SetFlagErrorFunc(flagError)
	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Make a skeleton:", []*cobra.Command{newExtractCommand(), newVerifyCommand(), newWhyCommand(), newCalibrateCommand()}},
		{"Run it:", []*cobra.Command{newRunCommand(), newSweepCommand(), newSensitivityCommand(), newTuneCommand(), newMachineCommand(), newBuildCommand()}},
		{"Read a trace:", []*cobra.Command{newDiagnoseCommand(), newReportCommand(), newDiffCommand(), newCompareCommand(), newExportCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(newVersionCommand())
	addCompletion(root)
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics makes help on a misspelt command an error, as running it is.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example = "  skel help sweep"
	help.Args = func(_ *cobra.Command, topic []string) error {
		_, _, err := root.Find(topic)
		return err
	}
}

// warner returns a function that prints a warning.
func warner(cmd *cobra.Command) func(string) {
	return func(message string) { cmd.PrintErrln("skel: warning:", message) }
}
