package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestReadme runs the README's sh blocks, all but the one that runs the tests, in a copy of the repository.
func TestReadme(t *testing.T) {
	t.Parallel()
	readme, err := os.ReadFile(filepath.FromSlash("../../README.md"))
	require.NoError(t, err)
	clone, bin := copyRepository(t), t.TempDir()

	var printed strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\r?\n(.*?)```").FindAllStringSubmatch(string(readme), -1) {
		commands := strings.ReplaceAll(block[1], "\r", "")
		if strings.Contains(commands, "go test") {
			continue
		}
		shell := exec.CommandContext(t.Context(), "sh", "-ec", commands)
		shell.Dir = clone
		shell.Env = append(shell.Environ(), "GOBIN="+bin)
		output, err := shell.CombinedOutput()
		require.NoError(t, err, "%s\n%s", commands, output)
		printed.Write(output)
	}
	assert.FileExists(t, filepath.Join(bin, "skel"))
	assert.Regexp(t, `(?s)wrote .*\nverified: .* ranks on star`, printed.String())
}

// copyRepository leaves out what a fresh clone would not have.
func copyRepository(t *testing.T) string {
	root, clone := filepath.FromSlash("../.."), t.TempDir()
	entries, err := os.ReadDir(root)
	require.NoError(t, err)
	for _, entry := range entries {
		from, to := filepath.Join(root, entry.Name()), filepath.Join(clone, entry.Name())
		switch name := entry.Name(); {
		case name[0] == '.' || name == "bin" || name == "out":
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
