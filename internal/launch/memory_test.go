package launch

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goskel/skel/simulate/machine"
)

func TestOnlyRanksThatCannotFitAreRefused(t *testing.T) {
	var warning string
	warn := func(message string) { warning = message }
	host := memory{8e9, "this host has"}
	most := int(host.bytes / liveRankBytes)
	assert.NoError(t, host.check(1<<20, machine.Flow, true, warn))
	assert.NoError(t, host.check(most, machine.Flow, false, warn))
	assert.NoError(t, memory{}.check(1<<24, machine.Flow, true, warn), "an unknown size refuses nothing")
	assert.Empty(t, warning)

	assert.Error(t, host.check(most, machine.Flow, true, warn), "a trace needs buffers")
	assert.Error(t, host.check(1<<24, machine.LogGP, false, warn))
	assert.EqualError(t, host.check(4_000_000, machine.Flow, false, warn), "4000000 ranks need at least 24 GB of memory "+
		"(6.0 kB each, before the program's own data), and this host has 8 GB; use at most 1333333 ranks, or a larger host")

	assert.NoError(t, host.check(4_000_000, machine.LogGP, false, warn))
	assert.Contains(t, warning, "as in a collective, 4000000 ranks need at least 24 GB")
}
