package skeleton_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/goskel/skel/internal/manifest"
	"github.com/goskel/skel/skeleton"
)

func TestOnlySteadyExpressionsAreRecorded(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/races.txtar")
	require.NoError(t, err)
	for _, file := range archive.Files[1:] {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			source := string(archive.Files[0].Data) + string(file.Data)
			s, text, err := extract(t, source, skeleton.Options{Record: &manifest.Recording{Ranks: 3}})
			require.NoError(t, err)
			var want, got []int
			for i, line := range strings.Split(source, "\n") {
				if strings.HasSuffix(line, "// recorded") {
					want = append(want, i+1)
				}
			}
			for _, slot := range s.Analysis.Slice.Replayed() {
				got = append(got, s.Module.Program.Position(slot.Pos()).Line)
			}
			assert.Equal(t, want, slices.Compact(got), text)
			assert.Equal(t, strings.Contains(source, "// all gone"), !strings.Contains(text, "0.7310039"), text)
		})
	}
}
