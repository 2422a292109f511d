package launch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCacheIsEmptiedOnlyWhenItIsFullAndIdle(t *testing.T) {
	c := buildCache{dir: t.TempDir(), limit: 1000}
	entry := filepath.Join(c.dir, "go", "entry")
	fill := func(bytes int) func(string) error {
		return func(dir string) error {
			require.NoError(t, os.MkdirAll(dir, 0o777))
			require.NoError(t, os.RemoveAll(filepath.Join(c.dir, "looked")))
			return os.WriteFile(entry, make([]byte, bytes), 0o666)
		}
	}
	nothing := func(string) error { return nil }
	require.NoError(t, c.use(fill(1000)))
	require.NoError(t, c.use(nothing))
	assert.FileExists(t, entry)

	require.NoError(t, c.use(func(dir string) error {
		require.NoError(t, fill(1001)(dir))
		require.NoError(t, c.use(nothing))
		assert.FileExists(t, entry, "another build is under way")
		return nil
	}))
	require.NoError(t, c.use(nothing))
	assert.NoFileExists(t, entry)
}

func TestExecutablesLeaveTheCacheFirst(t *testing.T) {
	c := buildCache{dir: t.TempDir(), limit: 1000}
	archive, executable := filepath.Join(c.dir, "go", "archive"), filepath.Join(c.dir, "go", "executable")
	require.NoError(t, os.Mkdir(filepath.Dir(archive), 0o777))
	require.NoError(t, os.WriteFile(archive, make([]byte, 500), 0o666))
	require.NoError(t, os.WriteFile(executable, make([]byte, 501), 0o777))
	require.NoError(t, c.use(func(string) error { return nil }))
	assert.FileExists(t, archive)
	assert.NoFileExists(t, executable)
}
