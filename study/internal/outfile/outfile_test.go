package outfile_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goskel/skel/study/internal/outfile"
)

func TestCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	files := []string{"old.trace", "plan.txt", "other.go"}
	for _, name := range files {
		require.NoError(t, os.WriteFile(name, []byte(name), 0o666))
	}
	require.NoError(t, os.Symlink(".", "here"))
	require.NoError(t, os.Symlink("other.go", "disguised"))
	require.NoError(t, os.Link("plan.txt", "twin"))
	before, err := fs.Glob(os.DirFS("."), "*")
	require.NoError(t, err)

	for _, c := range []struct{ trace, summary, refusal string }{
		{"new.trace", "new.json", ""},
		{"old.trace", "", ""},
		{os.DevNull, os.DevNull, ""},
		{"new", "here/new", "cannot write --summary here/new: it is also the file for --trace"},
		{"absent/new", "", "there is no folder absent"},
		{"plan.txt/new", "", "not a directory"},
		{"here", "", "it is a folder"},
		{"twin", "", "it is the plan"},
		{"new.go", "", "the name of a source file"},
		{"", "go.mod", "the name of a source file"},
		{"disguised", "", "the name of a source file"},
	} {
		err := outfile.Check([]outfile.File{{Flag: "--trace", Path: c.trace}, {Flag: "--summary", Path: c.summary}},
			[]outfile.Input{{Path: "plan.txt", Role: "the plan"}})
		if c.refusal == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c.refusal)
		}
	}

	after, err := fs.Glob(os.DirFS("."), "*")
	require.NoError(t, err)
	assert.Equal(t, before, after)
	for _, name := range files {
		content, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, name, string(content))
	}
}
