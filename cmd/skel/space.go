package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/study/batch"
	"github.com/goskel/skel/study/space"
)

// spaceFlags are those of every command that runs a program many times.
type spaceFlags struct {
	ranks  []int
	varied []space.Axis
	shared space.Space
}

func (f *spaceFlags) add(cmd *cobra.Command, o *batch.Options) {
	flags := cmd.Flags()
	addRankListFlag(flags, &f.ranks)
	addMachineFlags(flags, &f.shared.Machine, &f.shared.Settings)
	addComputeFlag(flags, &o.Compute)
	addMaxTimeFlag(flags, &o.MaxTime)
	flags.Func("jobs", "run at most `N` points at once (default one for each core)", func(text string) (err error) {
		o.Jobs, err = parseCount(text, 1<<16)
		return err
	})
	flags.Func("memory", "keep the points under way within `SIZE`, such as 8GB (default 3/4 of the host's)", func(text string) (err error) {
		if strings.TrimRight(text, "KMGT") != text { // As Slurm writes it.
			text += "iB"
		}
		if o.Memory, err = machine.ParseSize(text); err == nil && o.Memory == 0 {
			return errors.New("the budget must be above zero")
		}
		return err
	})
	addLoadFlags(flags, &o.Load)
}

func (f *spaceFlags) addVary(cmd *cobra.Command) {
	cmd.Flags().Func("vary", "try each value in `NAME=A,B,...` of machine, of seed, of a machine key, or of {NAME} in ARGS; repeatable", func(text string) error {
		axis, err := space.ParseAxis(text)
		f.varied = append(f.varied, axis)
		return err
	})
}

func (f *spaceFlags) space(cmd *cobra.Command, args []string) (*space.Space, error) {
	f.shared.Args, f.shared.Warn = args, warner(cmd)
	return space.New(f.ranks, f.varied, f.shared)
}

func parseCount(text string, most int) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > most {
		return 0, fmt.Errorf("write a whole number from 1 to %d", most)
	}
	return count, nil
}
