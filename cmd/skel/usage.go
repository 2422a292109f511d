package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// programArgsMark ends the usage line of a command that runs a program.
const programArgsMark = "[-- ARGS]"

const programArgsHint = "; the program's own arguments go after --"

// usageError says what is wrong with a command line, and shows its proper form.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s\nusage: %s", fmt.Sprintf(format, args...), cmd.UseLine())
}

func flagError(cmd *cobra.Command, err error) error {
	if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown && runsProgram(cmd) {
		return usageError(cmd, "%v%s", err, programArgsHint)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return usageError(cmd, "%s %s: %v", spelling(invalid.GetFlag()), invalid.GetValue(), invalid.Unwrap())
	}
	return usageError(cmd, "%v", err)
}

func spelling(flag *pflag.Flag) string {
	if flag.Shorthand != "" {
		return "-" + flag.Shorthand
	}
	return "--" + flag.Name
}

func runsProgram(cmd *cobra.Command) bool { return strings.HasSuffix(cmd.Use, programArgsMark) }

// operands checks that a command got one operand for each name. If it runs a
// program, what follows "--" is not counted.
func operands(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		hint := ""
		if runsProgram(cmd) {
			hint = programArgsHint
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args = args[:dash]
			}
		}
		switch {
		case len(args) < len(names):
			return usageError(cmd, "missing %s", names[len(args)])
		case len(args) > len(names):
			return usageError(cmd, "unexpected argument %q%s", args[len(names)], hint)
		}
		return nil
	}
}

// required checks that a flag was given. Cobra's own check names it without its dashes.
func required(name, purpose string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, _ []string) error {
		if flag := cmd.Flags().Lookup(name); !flag.Changed {
			return usageError(cmd, "missing %s, %s", spelling(flag), purpose)
		}
		return nil
	}
}
