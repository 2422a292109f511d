package proof_test

import (
	"bytes"
	"fmt"
	"go/types"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goskel/skel/internal/program"
	"github.com/goskel/skel/internal/proof"
	"github.com/goskel/skel/skeleton"
)

// Every copy defines the same flag and starts MPI while it initialises.
const source = `package main

import (
	"flag"
	"fmt"

	"github.com/goskel/skel/mpi"
)

const name = %q

var n = flag.Int("n", 0, "length")

func init() { mpi.Init() }

func main() {
	flag.Parse()
	fmt.Println(name, 7001) // 7002
	mpi.Bcast(mpi.World(), make([]byte, 100 / *n + 17), 0)
	mpi.Finalize()
}
`

// sabotage extracts a program and then spoils the skeleton as the program's name asks.
func sabotage(p *program.Program) (*skeleton.Skeleton, error) {
	s, err := skeleton.Extract(p, skeleton.Options{})
	if err != nil {
		return nil, err
	}
	file := &s.Module.Files[0]
	replace := func(old, new string) { file.Source = bytes.Replace(file.Source, []byte(old), []byte(new), 1) }
	switch p.Main.Types.Scope().Lookup("name").(*types.Const).Val().String() {
	case `"size"`:
		replace("17", "18")
	case `"site"`:
		file.Lines[slices.Index(file.Lines, 19)] = 18
	case `"crash"`:
		replace("mpi.Init()", `panic("early")`)
	case `"vet"`:
		replace("flag.Parse()", "flag.Parse(); n = n")
	case `"build"`:
		replace("17", "missing")
	case `"panic"`:
		panic("sabotage")
	}
	return s, nil
}

func newCase(name string) proof.Case {
	return proof.Case{Name: name, Files: map[string][]byte{"main.go": fmt.Appendf(nil, source, name)}, Args: []string{"-n", "5"}, Ranks: []int{2}}
}

func TestHarnessBlamesOnlyTheFaultyPrograms(t *testing.T) {
	if os.Getenv("SKEL_SLOW") == "" {
		t.Skip("set SKEL_SLOW=1 to plant a fault of each kind")
	}
	t.Parallel()
	good, text, failing := newCase("good"), newCase("text"), newCase("failing")
	good.Gone, good.Kept = []string{"7001"}, []string{"17"}
	text.Gone, text.Kept, text.Says = []string{"17", "7002"}, []string{"7001"}, []string{"no such words"}
	failing.Args = nil
	cases := []proof.Case{good, text, failing}
	for _, name := range []string{"size", "site", "crash", "vet", "panic"} {
		cases = append(cases, newCase(name))
	}
	results := assertKinds(t, cases, map[string][]proof.Kind{
		"text":    {proof.NotGone, proof.BadCase, proof.NotKept, proof.NotSaid},
		"failing": {proof.BadCase},
		"size":    {proof.Differs},
		"site":    {proof.Differs},
		"crash":   {proof.Differs},
		"vet":     {proof.NotClean},
		"panic":   {proof.NoExtract},
	})
	assert.True(t, results[0].Merged)
}

func TestHarnessSplitsABatchThatDoesNotBuild(t *testing.T) {
	t.Parallel()
	assertKinds(t, []proof.Case{newCase("build"), newCase("size")}, map[string][]proof.Kind{"build": {proof.NoBuild}, "size": {proof.Differs}})
}

func assertKinds(t *testing.T, cases []proof.Case, want map[string][]proof.Kind) []proof.Result {
	results, err := proof.Harness{Extract: sabotage}.Check(t.Context(), cases)
	require.NoError(t, err)
	require.Len(t, results, len(cases))
	for _, result := range results {
		var kinds []proof.Kind
		for _, problem := range result.Problems {
			kinds = append(kinds, problem.Kind)
		}
		assert.Equal(t, want[result.Name], kinds, result.String())
	}
	return results
}
