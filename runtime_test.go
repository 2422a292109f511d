package skel

import (
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRuntimeHoldsNoTests(t *testing.T) {
	files, err := RuntimeFiles()
	require.NoError(t, err)
	assert.Contains(t, slices.Collect(maps.Keys(files)), "mpi/adapters/gompi/gompi.go")
	for name := range files {
		assert.NotRegexp(t, `_test\.go$|/testdata/`, name)
	}
}

func TestOnlyABuildForRealMPISeesItsBackEnd(t *testing.T) {
	files, err := RuntimeFiles()
	require.NoError(t, err)
	for name, source := range files {
		assert.NotContains(t, string(source), "//go:build "+RealMPITag, name)
	}
	files, err = RealMPIFiles()
	require.NoError(t, err)
	assert.Contains(t, slices.Collect(maps.Keys(files)), "mpi/native/internal/libmpi/call.c")
}

// The runtime is built inside users' modules, offline, and for the simulator with no C compiler.
func TestRuntimeImportsOnlyItselfAndTheStandardLibrary(t *testing.T) {
	files, err := RuntimeFiles()
	require.NoError(t, err)
	assertSelfContained(t, files)

	backEnd, err := RealMPIFiles()
	require.NoError(t, err)
	maps.Copy(files, backEnd)
	assertSelfContained(t, files, "C")
}

func assertSelfContained(t *testing.T, files map[string][]byte, allowed ...string) {
	own := map[string]bool{}
	for name := range files {
		own[path.Join(ModulePath, path.Dir(name))] = true
	}
	for name, source := range files {
		if path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		require.NoError(t, err)
		for _, spec := range file.Imports {
			imported, err := strconv.Unquote(spec.Path.Value)
			require.NoError(t, err)
			host, _, _ := strings.Cut(imported, "/")
			standard := !strings.Contains(host, ".") && imported != "C"
			assert.True(t, standard || own[imported] || slices.Contains(allowed, imported), "%s imports %s", name, imported)
		}
	}
}
