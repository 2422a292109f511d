package batch

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/study/space"
)

func TestAPointRunsAgainExactlyWhenItsInputsChange(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the program starts another, which needs the guard")
	}
	reader, err := filepath.Abs("testdata/reader")
	require.NoError(t, err)
	results := t.TempDir()
	b, err := Open(t.Context(), reader, Options{Dir: results})
	require.NoError(t, err)
	defer b.Close()
	t.Chdir(t.TempDir())
	t.Setenv("SECRET", "hunter2")
	write := func(name, text string) error { return os.WriteFile(name, []byte(text), 0o666) }
	setenv := func(name string) error { t.Setenv(name, "panicnil=0"); return nil }
	const inherited = 200
	inherit := func() error {
		deck, err := os.Open("deck")
		require.NoError(t, err)
		defer deck.Close()
		return unix.Dup2(int(deck.Fd()), inherited)
	}
	require.NoError(t, cmp.Or(write("deck", "10"), write("other", ""), write("twin", ""), os.Symlink("deck", "link"), os.Mkdir("parts", 0o777)))

	const all = "append collector create date descriptor environ expand glob lookup missing readlink root same size syscall template zone"
	ways := strings.Fields("command " + all)
	var points []space.Point
	for _, way := range ways {
		points = append(points, space.Point{Ranks: 2, Machine: machine.Star(), Args: []string{way}})
	}
	for i, step := range []struct {
		change func() error
		rerun  string
	}{
		{func() error { return nil }, all},
		{func() error { return cmp.Or(write("output", "x"), setenv("SLURM_JOB_ID"), setenv("PMIX_RANK")) }, ""},
		{func() error { return os.Chtimes("deck", time.Time{}, time.Unix(1e9, 0)) }, "date"},
		{func() error { return write("deck", "20") }, "append date root syscall template"},
		{func() error { return write("deck", "300") }, "append date root size syscall template"},
		{func() error { return cmp.Or(os.Remove("link"), os.Symlink("other", "link")) }, "readlink root"},
		{func() error { return cmp.Or(write("parts/0", ""), os.Mkdir("later", 0o777)) }, "glob missing"},
		{func() error { return cmp.Or(write("later/file", ""), os.Remove("output"), os.Mkdir("output", 0o777)) }, "create missing"},
		{func() error { return setenv("TZ") }, "environ zone"},
		{func() error { return setenv("GODEBUG") }, all},
		{func() error { return setenv("SECRET") }, "environ expand lookup"},
		{func() error { return cmp.Or(os.Remove("twin"), os.Link("other", "twin")) }, "same"},
		{func() error { return cmp.Or(os.Remove("twin"), write("twin", "")) }, "same"},
		// The program as a whole names runtime/debug and package syscall, so each of its points may use them.
		{func() error { t.Setenv("GOGC", "300"); return nil }, all},
		{inherit, all},
		{func() error { return nil }, all},
		{func() error { return unix.Close(inherited) }, all},
		{func() error { return nil }, ""},
	} {
		require.NoError(t, step.change())
		var rerun []string
		_, err := b.Run(t.Context(), points, func(i int, r *Result, stored bool) {
			if assert.Empty(t, r.Failure, ways[i]); !stored {
				rerun = append(rerun, ways[i])
			}
		})
		require.NoError(t, err)
		assert.ElementsMatch(t, strings.Fields("command "+step.rerun), rerun, "step %d", i)

		stored, _ := filepath.Glob(filepath.Join(results, pointsDir, "*"))
		require.Len(t, stored, len(ways))
		for _, name := range stored {
			data, _ := os.ReadFile(name)
			assert.NotContains(t, string(data), "hunter2")
		}
	}
}
