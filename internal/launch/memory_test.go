package launch

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyRanksThatCannotFitAreRefused(t *testing.T) {
	host := memory{8e9, "this host has"}
	assert.NoError(t, host.check(1<<20, true))
	assert.Regexp(t, `^4194304 ranks need at least 1\d\.\d GB of memory .* this host has 8 GB; at most 2\d{6} ranks can fit$`, host.check(1<<22, false))
	assert.NoError(t, host.check(int(host.bytes/bytesPerRank), false))
	assert.Error(t, host.check(int(host.bytes/bytesPerRank), true), "a trace needs buffers")
	assert.NoError(t, memory{}.check(1<<24, true), "an unknown size refuses nothing")
}
