package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goskel/skel/depgraph/summary"
)

// The embedded table may say more than another release of Go needs, but never less.
func TestTheTableCoversTheInstalledLibrary(t *testing.T) {
	if os.Getenv("SKEL_SLOW") == "" {
		t.Skip("it analyses the whole standard library; set SKEL_SLOW=1")
	}
	l, err := load(derivedPackages...)
	require.NoError(t, err)
	derived, err := l.derive()
	require.NoError(t, err)
	checked := 0
	for path, functions := range derived {
		for name, found := range functions {
			if listed, ok := summary.Derived()[path][name]; ok {
				checked++
				assert.Equal(t, listed.Facts(), join(listed, found).Facts(), `%s.%s: run "go generate ./depgraph/summary"`, path, name)
			}
		}
	}
	assert.Greater(t, checked, 2000)
}
