package skeltest_test

import (
	"testing"

	"github.com/goskel/skel/skeltest"
)

func Example() {
	var t *testing.T // The parameter of a test function.
	four := skeltest.Options{Ranks: 4, Args: []string{"-steps", "20"}}

	skeltest.MatchesSkeleton(t, "./solver", skeltest.Fresh, four)
	skeltest.MatchesProgram(t, "./solver", "./oldsolver", four)
	skeltest.MatchesTrace(t, "./solver", "testdata/solver-4.trace", four)

	// A skeleton that directives have loosened need only come close.
	four.Tolerance = 0.05
	skeltest.MatchesSkeleton(t, "./solver", "./solver-skeleton", four)
}
