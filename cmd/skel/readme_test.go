package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestReadme runs the README's sh blocks, all but the one that runs the tests, in a copy of the repository.
func TestReadme(t *testing.T) {
	if os.Getenv("SKEL_SLOW") == "" {
		t.Skip("set SKEL_SLOW=1 to run the README's commands")
	}
	t.Parallel()
	bin := t.TempDir()
	printed := runBlocks(t, "README.md", copyRepository(t), "GOBIN="+bin, "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	assert.FileExists(t, filepath.Join(bin, "skel"))
	assert.Regexp(t, `(?s)wrote .*\nverified: .* ranks on star.*\nwrote out/run.html.*machine=ethernet: Strong scaling stops`, printed)
}

// TestStudy runs the walk-through, and looks in what it prints for each line that its text blocks show.
func TestStudy(t *testing.T) {
	if os.Getenv("SKEL_SLOW") == "" {
		t.Skip("set SKEL_SLOW=1 to run the walk-through")
	}
	t.Parallel()
	const page = "docs/study.md"
	printed := runBlocks(t, page, copyRepository(t))
	require.NotEmpty(t, blocks(t, page, "text"))
	for _, block := range blocks(t, page, "text") {
		for line := range strings.Lines(block) {
			assert.Contains(t, printed, strings.TrimSuffix(strings.TrimSpace(line), "..."))
		}
	}
}

// blocks returns the code blocks of a page that are in that language.
func blocks(t *testing.T, page, language string) (found []string) {
	text, err := os.ReadFile(filepath.Join("..", "..", page))
	require.NoError(t, err)
	for _, block := range regexp.MustCompile("(?s)```"+language+"\r?\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		found = append(found, strings.ReplaceAll(block[1], "\r", ""))
	}
	return found
}

func runBlocks(t *testing.T, page, dir string, env ...string) (printed string) {
	commands := slices.DeleteFunc(blocks(t, page, "sh"), func(block string) bool { return strings.Contains(block, "go test") })
	shell := exec.CommandContext(t.Context(), "sh", "-ec", strings.Join(commands, ""))
	shell.Dir = dir
	shell.Env = append(shell.Environ(), env...)
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

// copyRepository leaves out what a fresh clone would not have.
func copyRepository(t *testing.T) string {
	root, clone := filepath.FromSlash("../.."), t.TempDir()
	entries, err := os.ReadDir(root)
	require.NoError(t, err)
	for _, entry := range entries {
		from, to := filepath.Join(root, entry.Name()), filepath.Join(clone, entry.Name())
		switch name := entry.Name(); {
		case name[0] == '.' || name == "bin" || name == "dist" || name == "out":
		case entry.IsDir():
			require.NoError(t, os.CopyFS(to, os.DirFS(from)))
		case filepath.Ext(name) == ".go" || strings.HasPrefix(name, "go."):
			data, err := os.ReadFile(from)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(to, data, 0o666))
		}
	}
	return clone
}
