package overlay_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/goskel/skel/internal/seeded"
	"github.com/goskel/skel/simulate/process/overlay"
)

// TestActsLikeTheHost does the same random things to an overlay on one tree and
// to a real twin. Both must answer alike, and the tree below the overlay must
// not change.
func TestActsLikeTheHost(t *testing.T) {
	top := t.TempDir()
	seeded.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(top, "")
		require.NoError(t, err)
		defer os.RemoveAll(dir)
		below, twin := populate(t, filepath.Join(dir, "below")), populate(t, filepath.Join(dir, "twin"))
		untouched := describe(t, os.DirFS(below))
		view, err := overlay.New(filepath.Join(dir, "private"), func() string { return below })
		require.NoError(t, err)

		paths := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"dir", "file", "link", "new"}), 1, 3),
			func(elements []string) string { return strings.Join(elements, "/") })
		for range rapid.IntRange(1, 40).Draw(t, "steps") {
			a, b := paths.Draw(t, "a"), paths.Draw(t, "b")
			realA, realB := filepath.Join(twin, a), filepath.Join(twin, b)
			var got, want error
			switch rapid.SampledFrom([]string{"write", "append", "exclusive", "truncate", "remove", "remove all", "mkdir", "mkdir all", "rename", "symlink"}).Draw(t, "op") {
			case "write":
				got, want = view.WriteFile(a, []byte(b), 0o666), os.WriteFile(realA, []byte(b), 0o666)
			case "append":
				got, want = write(view.OpenFile(a, os.O_WRONLY|os.O_APPEND, 0)), write(os.OpenFile(realA, os.O_WRONLY|os.O_APPEND, 0))
			case "exclusive":
				const flag = os.O_WRONLY | os.O_CREATE | os.O_EXCL
				got, want = write(view.OpenFile(a, flag, 0o666)), write(os.OpenFile(realA, flag, 0o666))
			case "truncate":
				got, want = view.Truncate(a, 2), os.Truncate(realA, 2)
			case "remove":
				got, want = view.Remove(a), os.Remove(realA)
			case "remove all":
				got, want = view.RemoveAll(a), os.RemoveAll(realA)
			case "mkdir":
				got, want = view.Mkdir(a, 0o777), os.Mkdir(realA, 0o777)
			case "mkdir all":
				got, want = view.MkdirAll(a, 0o777), os.MkdirAll(realA, 0o777)
			case "rename":
				got, want = view.Rename(a, b), os.Rename(realA, realB)
			case "symlink":
				got, want = view.Symlink(b, a), os.Symlink(b, realA)
			}
			require.Equal(t, want == nil, got == nil, "got %v, want %v", got, want)
			require.Equal(t, describe(t, os.DirFS(twin)), describe(t, view.DirFS(".")))
		}
		require.Equal(t, untouched, describe(t, os.DirFS(below)))
	})
}

func TestErrorsNameTheProgramsPath(t *testing.T) {
	dir := t.TempDir()
	view, err := overlay.New(filepath.Join(t.TempDir(), "private"), func() string { return dir })
	require.NoError(t, err)
	require.NoError(t, view.WriteFile("file", nil, 0o666))

	_, err = view.Open("missing")
	require.EqualError(t, err, "open missing: no such file or directory")
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.ErrorIs(t, view.Mkdir("file", 0o777), fs.ErrExist)
	require.ErrorIs(t, view.Mkdir("file/below", 0o777), syscall.ENOTDIR)
}

func TestAbsoluteLinksStayInTheOverlay(t *testing.T) {
	dir := t.TempDir()
	precious := filepath.Join(t.TempDir(), "precious")
	require.NoError(t, os.WriteFile(precious, []byte("mine"), 0o666))
	require.NoError(t, os.Symlink(precious, filepath.Join(dir, "link")))
	view, err := overlay.New(filepath.Join(t.TempDir(), "private"), func() string { return dir })
	require.NoError(t, err)

	require.NoError(t, view.Link(precious, "hard"))
	require.NoError(t, view.WriteFile("link", []byte("changed"), 0o666))
	for _, name := range []string{precious, "hard"} {
		seen, err := view.ReadFile(name)
		require.NoError(t, err)
		require.Equal(t, "changed", string(seen))
	}
	kept, err := os.ReadFile(precious)
	require.NoError(t, err)
	require.Equal(t, "mine", string(kept))
}

func populate(t *rapid.T, root string) string {
	require.NoError(t, errors.Join(
		os.MkdirAll(filepath.Join(root, "dir", "dir"), 0o777),
		os.WriteFile(filepath.Join(root, "file"), []byte("top"), 0o666),
		os.WriteFile(filepath.Join(root, "dir", "file"), []byte("inner"), 0o666),
		os.Symlink("dir", filepath.Join(root, "link")),
		os.Symlink("file", filepath.Join(root, "dir", "link")),
	))
	return root
}

func write(f *os.File, err error) error {
	if err != nil {
		return err
	}
	_, err = f.WriteString("more")
	return errors.Join(err, f.Close())
}

// describe lists every name in a tree, with its type and what reading it gives.
func describe(t *rapid.T, tree fs.FS) (lines []string) {
	require.NoError(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil {
			content, unreadable := fs.ReadFile(tree, name)
			lines = append(lines, fmt.Sprint(name, entry.Type(), string(content), unreadable != nil))
		}
		return err
	}))
	return lines
}
