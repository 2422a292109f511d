package generate_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goskel/skel/internal/proof"
	"github.com/goskel/skel/internal/proof/generate"
)

func TestGeneratedPrograms(t *testing.T) {
	if os.Getenv("SKEL_SLOW") == "" {
		t.Skip("set SKEL_SLOW=1 to check generated programs")
	}
	var cases []proof.Case
	planted := 0
	for seed := 1; seed <= 16; seed++ {
		c := generate.New(seed).Case()
		cases, planted = append(cases, c), planted+len(c.Gone)
	}
	assert.Greater(t, planted, len(cases))
	results, err := proof.Harness{}.Check(t.Context(), cases)
	require.NoError(t, err)
	for i, result := range results {
		if len(result.Problems) > 0 {
			t.Errorf("%v\nto save it as a scenario: make soak SEED=%d COUNT=1", result, i+1)
		}
	}
}

func TestASeedNamesOneProgram(t *testing.T) {
	assert.Equal(t, generate.New(7).Case(), generate.New(7).Case())
	assert.NotEqual(t, generate.New(7).Case().Files, generate.New(8).Case().Files)
}

func TestShrinkKeepsOnlyTheFailure(t *testing.T) {
	p := generate.New(7)
	whole := p.Case()
	culprit := []byte(whole.Gone[len(whole.Gone)-1])
	small := p.Shrink(20, 25, func(candidates []generate.Program) (fails []bool) {
		for _, c := range candidates {
			fails = append(fails, bytes.Contains(c.Case().Files["main.go"], culprit))
		}
		return fails
	}).Case().Files["main.go"]
	assert.Contains(t, string(small), string(culprit))
	assert.Less(t, len(small), len(whole.Files["main.go"])*2/3)
}
