package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/goskel/skel/internal/program"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
)

// addLoadFlags adds the flags of every command that loads a program.
func addLoadFlags(flags *pflag.FlagSet, o *program.Options) {
	flags.Func("tags", "build `TAGS`, separated by commas", func(text string) error {
		o.Tags = append(o.Tags, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
		return nil
	})
	o.Adapters = map[string]string{}
	flags.Func("adapter", "with `IMPORT=DIR`, the package in DIR stands in for that MPI binding; repeatable", func(text string) error {
		importPath, dir, _ := strings.Cut(text, "=")
		switch {
		case importPath == "" || dir == "":
			return errors.New("write it as IMPORT=DIR, such as example.org/mpi=./adapter")
		case o.Adapters[importPath] != "":
			return fmt.Errorf("%s already has an adapter", importPath)
		}
		o.Adapters[importPath] = dir
		return nil
	})
}

func addJSONFlag(flags *pflag.FlagSet, asJSON *bool) {
	flags.BoolVar(asJSON, "json", false, "print it all as JSON")
}

func addKeepFlag(flags *pflag.FlagSet, functions *[]string) {
	flags.StringSliceVar(functions, "keep", nil, "keep the calls of `pkg.Func` too, with their true arguments; repeatable")
}

// addMachineFlags adds the flags of every command that simulates a chosen machine.
func addMachineFlags(flags *pflag.FlagSet, name *string, settings *[]string) {
	flags.StringVar(name, "machine", machine.Default, "the machine, as `NAME|FILE`; see \"skel machine list\"")
	addSetFlag(flags, settings)
}

func addSetFlag(flags *pflag.FlagSet, settings *[]string) {
	flags.StringArrayVar(settings, "set", nil, "change the machine with `KEY=VALUE`, such as network.latency=500ns; repeatable")
}

func addRanksFlag(flags *pflag.FlagSet, ranks *int, usage string) {
	flags.FuncP("ranks", "n", usage, func(text string) (err error) {
		*ranks, err = parseRanks(text)
		return err
	})
}

func parseRanks(text string) (int, error) {
	ranks, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || ranks < 1 || ranks > simulate.MaxRanks {
		return 0, fmt.Errorf("a rank count is a whole number from 1 to %d", simulate.MaxRanks)
	}
	return ranks, nil
}
