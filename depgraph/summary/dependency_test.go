package summary_test

import (
	"go/types"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"github.com/goskel/skel/depgraph/summary"
	"github.com/goskel/skel/internal/program"
)

const withDependency = `
-- go.mod --
module app

go 1.26

require example.com/dep v1.0.0

replace example.com/dep => ./dep
-- main.go --
package main

import (
	_ "example.com/dep"
	"github.com/goskel/skel/mpi"
)

func main() { mpi.Init() }
-- dep/go.mod --
module example.com/dep

go 1.26
-- dep/dep.go --
package dep

import (
	"io"
	"log"
	"math/rand"
	"os"
	"time"
)

func Add(a, b int) int      { return a + b }
func Say(text string)       { log.Print(text) }
func Skip()                 { io.CopyN(io.Discard, os.Stdin, 1) }
func Zone(offset int)       { time.Local = time.FixedZone("", offset) }
func Wrap[T any](v T) any   { return v }
func Generator() *rand.Rand { return rand.New(rand.NewSource(1)) }
`

func TestADependencyDoesWhatItsSourceLeadsTo(t *testing.T) {
	files, err := txtar.FS(txtar.Parse([]byte(withDependency)))
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))
	p, err := program.Load(t.Context(), dir, program.Options{})
	require.NoError(t, err)
	defer p.Close()
	dep := p.Package("example.com/dep")
	library := summary.NewLibrary(p, []*packages.Package{dep})
	of := func(name string) summary.Summary { return library.Of(dep.Types.Scope().Lookup(name).(*types.Func)) }

	assert.Equal(t, "writes=all changes=example.com/dep retains reads-open-files", of("Add").Facts())
	assert.Equal(t, summary.Compute, of("Add").Role)
	assert.Equal(t, []string{"log"}, of("Say").Observes)
	assert.Contains(t, of("Skip").Changes, summary.Stdin)
	assert.Equal(t, summary.Configure, of("Zone").Role)
	assert.True(t, of("Wrap").Reflects)

	draw, exists := library.OfForeign(dep.Types, nil, "Int63/0/1")
	assert.True(t, exists && draw.Shares.Has(0), "a draw changes the standard generator that it hands out")
	_, exists = library.OfForeign(dep.Types, nil, "Unheard/0/0")
	assert.False(t, exists)
}
