package manifest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const mainSource = "package main\n\nfunc main() {}\n"

func sample() *Manifest {
	return &Manifest{
		Version: Version, Package: "app", Original: "../app", Main: ".", Modules: []string{"app"},
		Adapters: map[string]string{"x.org/mpi": "_skel/x.org/mpi"},
		Sources: map[string]Source{
			"main.go":          {Hash: Hash("main.go", []byte(mainSource)), Own: true},
			"x.org/lib/lib.go": {Hash: "1"},
		},
		Files: map[string]File{
			"main.go":       NewGoFile([]byte(mainSource), "main.go", []int{1, 2, 3}),
			"data/plan.txt": {Hash: Hash("plan.txt", []byte("a\n"))},
			".env":          {Hash: Hash(".env", nil)},
		},
	}
}

func write(t *testing.T, dir string, files map[string]string) {
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
}

func TestReadReturnsWhatWasEncoded(t *testing.T) {
	dir := t.TempDir()
	_, err := Read(dir)
	assert.ErrorIs(t, err, fs.ErrNotExist)

	data, err := sample().Encode()
	require.NoError(t, err)
	for _, text := range []string{string(data), "\uFEFF" + strings.ReplaceAll(string(data), "\n", "\r\n")} {
		write(t, dir, map[string]string{Name: text})
		got, err := Read(dir)
		require.NoError(t, err)
		assert.Equal(t, sample(), got)
	}
}

func TestBadManifestsAreRefused(t *testing.T) {
	data, err := sample().Encode()
	require.NoError(t, err)
	with := func(old, new string) string {
		require.Contains(t, string(data), old)
		return strings.Replace(string(data), old, new, 1)
	}
	for name, test := range map[string]struct{ text, want string }{
		"empty":            {"", "damaged manifest"},
		"cut off":          {string(data[:len(data)/2]), "damaged manifest"},
		"other JSON":       {`{"name": "app"}`, "no version"},
		"no files":         {`{"version": 1, "main": "."}`, "no files"},
		"newer":            {`{"files": [], "version": 99}`, "version 99 is newer"},
		"main outside":     {with(`"main": "."`, `"main": "../app"`), "not a path inside"},
		"absolute file":    {with(`"data/plan.txt"`, `"/plan.txt"`), "not a path inside"},
		"file outside":     {with(`"data/plan.txt"`, `"data/../../plan.txt"`), "not a path inside"},
		"adapter outside":  {with(`"_skel/x.org/mpi"`, `"..\\mpi"`), "not a path inside"},
		"too many lines":   {with(`"1-3"`, `"1x999999999"`), "bad run"},
		"backward lines":   {with(`"1-3"`, `"3-1"`), "bad run"},
		"too few lines":    {with(`"1-3"`, `"1-2"`), "2 lines have an origin"},
		"beyond the limit": {strings.Repeat(" ", MaxBytes+1), "at most 64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Decode([]byte(test.text))
			assert.ErrorContains(t, err, test.want)
		})
	}
}

func FuzzDecode(f *testing.F) {
	data, err := sample().Encode()
	require.NoError(f, err)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Decode(data)
		if err != nil {
			return
		}
		for name, file := range m.Files {
			assert.True(t, filepath.IsLocal(name), name)
			origins, err := file.Origins([]byte("edited\n"))
			require.NoError(t, err)
			assert.Len(t, origins, 1)
		}
	})
}

func TestEdits(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{
		Name: "", ".env": "", ".git/HEAD": "", ".DS_Store": "", "data/plan.txt": "a\n",
		"main.go": strings.ReplaceAll(mainSource, "\n", "\r\n"),
	})
	edits, err := sample().Edits(dir)
	require.NoError(t, err)
	assert.Equal(t, Edits{}, edits)

	write(t, dir, map[string]string{".env": "A=1", "data/plan.txt": "a\r\n", "data/.notes": "", "extra.go": ""})
	require.NoError(t, os.Remove(filepath.Join(dir, "main.go")))
	edits, err = sample().Edits(dir)
	require.NoError(t, err)
	assert.Equal(t, Edits{
		Changed: []string{".env", "data/plan.txt"}, Added: []string{"data/.notes", "extra.go"}, Removed: []string{"main.go"},
	}, edits)
}

func TestStale(t *testing.T) {
	m := sample()
	assert.Empty(t, m.Stale(sample().Sources))
	assert.Equal(t, []string{"main.go", "new.go", "x.org/lib/lib.go"},
		m.Stale(map[string]Source{"main.go": {Hash: "other"}, "new.go": {Hash: "2"}}))

	dir := t.TempDir()
	skeleton := filepath.Join(dir, "skeleton")
	assert.Empty(t, m.StaleOnDisk(skeleton), "an original that is gone is not known to have changed")
	write(t, dir, map[string]string{"app/main.go": mainSource})
	assert.Empty(t, m.StaleOnDisk(skeleton))
	write(t, dir, map[string]string{"app/main.go": mainSource + "// New.\n"})
	assert.Equal(t, []string{"main.go"}, m.StaleOnDisk(skeleton))
}
