package main

import (
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		assert.Contains(t, cmd.Example, cmd.CommandPath())
		for _, child := range cmd.Commands() {
			if cmd.Name() != "completion" { // Cobra explains each shell at length.
				check(child)
			}
		}
	}
	check(newRootCommand())
}
