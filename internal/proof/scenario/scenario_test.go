package scenario_test

import (
	"cmp"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goskel/skel/internal/proof"
	"github.com/goskel/skel/internal/proof/scenario"
)

var update = flag.Bool("update", false, "rewrite the want/ files of the scenarios that have any")

func TestScenario(t *testing.T) {
	dir := cmp.Or(os.Getenv("SKEL_SCENARIOS"), filepath.FromSlash("../../../testdata/scenarios"))
	files, err := filepath.Glob(filepath.Join(dir, "*"+scenario.Extension))
	require.NoError(t, err)
	require.NotEmpty(t, files, "no scenarios in %s", dir)

	// The subtests that -run selects enlist before any goes on, and then share one check.
	var cases []proof.Case
	check := sync.OnceValues(func() ([]proof.Result, error) { return proof.Harness{}.Check(t.Context(), cases) })
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), scenario.Extension), func(t *testing.T) {
			s, err := scenario.Read(file)
			require.NoError(t, err)
			index := len(cases)
			cases = append(cases, s.Case)
			t.Parallel()

			results, err := check()
			require.NoError(t, err)
			result := results[index]
			if len(result.Problems) > 0 {
				t.Error(result)
			}
			if testing.Verbose() {
				for _, name := range slices.Sorted(maps.Keys(result.Skeleton)) {
					t.Logf("the skeleton's %s:\n%s", name, result.Skeleton[name])
				}
			}
			switch {
			case len(s.Want) == 0 || result.Skeleton == nil:
			case *update:
				require.NoError(t, scenario.Update(file, result.Skeleton))
			default:
				assert.Equal(t, asText(s.Want), asText(result.Skeleton), "the skeleton has changed; if that is right, run with -update")
			}
		})
	}
}

func asText(files map[string][]byte) (text string) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text += "-- " + name + " --\n" + string(files[name])
	}
	return text
}

func TestFormatIsReadBack(t *testing.T) {
	c := proof.Case{
		Name: "case", Files: map[string][]byte{"main.go": []byte("package main\n"), "a/b.txt": []byte("1\n")},
		Ranks: []int{1, 4}, Args: []string{"-n", "3"}, Gone: []string{"a: b", "7"}, Kept: []string{"x"}, Says: []string{"y"},
	}
	file := filepath.Join(t.TempDir(), "case.txtar")
	require.NoError(t, os.WriteFile(file, scenario.Format("Prose.\ngone: prose too\n-- and this --", c), 0o666))
	want := map[string][]byte{"main.go": []byte("package main // skeleton\n")}
	require.NoError(t, scenario.Update(file, map[string][]byte{"old.go": nil}))
	require.NoError(t, scenario.Update(file, want))
	read, err := scenario.Read(file)
	require.NoError(t, err)
	assert.Equal(t, scenario.Scenario{Case: c, Want: want}, read)

	require.NoError(t, os.WriteFile(file, []byte("Prose.\nranks: 2,3\n"), 0o666))
	_, err = scenario.Read(file)
	assert.ErrorContains(t, err, `case.txtar:2: "2,3" is not a rank count`)
}
