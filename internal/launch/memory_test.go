package launch

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goskel/skel/simulate/machine"
)

func TestOnlyRanksThatCannotFitAreRefused(t *testing.T) {
	ignore := func(string) {}
	host := memory{8e9, "this host has"}
	most := int(host.bytes / needOf(machine.Flow, false).least)
	assert.NoError(t, host.check(most, machine.Flow, false, ignore))
	assert.NoError(t, host.check(4_000_000, machine.LogGP, false, ignore))
	assert.NoError(t, memory{}.check(1<<24, machine.Flow, true, ignore), "an unknown size refuses nothing")

	assert.Error(t, host.check(most, machine.Flow, true, ignore), "a trace needs buffers")
	assert.Error(t, host.check(1<<24, machine.LogGP, false, ignore))
	assert.ErrorContains(t, host.check(4_000_000, machine.Flow, false, ignore), "4000000 ranks need at least 24 GB of memory "+
		"(6.0 kB each, before the program's own data), and this host has 8 GB; use at most about")
}

func TestRanksThatUsuallyDoNotFitDrawAWarning(t *testing.T) {
	host := memory{8e9, "this host has"}
	for _, model := range []string{machine.Flow, machine.LogGP} {
		var warning string
		warn := func(message string) { warning = message }
		most := int(host.bytes / needOf(model, false).usual)
		assert.NoError(t, host.check(most, model, false, warn))
		assert.Empty(t, warning)
		assert.NoError(t, host.check(most+1, model, false, warn))
		assert.Contains(t, warning, "need about 8 GB")
		assert.Contains(t, warning, fmt.Sprintf("use at most about %d ranks", most))
	}
}
