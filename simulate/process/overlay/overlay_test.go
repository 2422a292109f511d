package overlay_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/goskel/skel/internal/seeded"
	"github.com/goskel/skel/simulate/process/overlay"
)

// A tree makes system calls on the files in dir, through view unless that is nil.
type tree struct {
	view  *overlay.FS
	dir   string
	level overlay.Level
}

func (t tree) name(path string) overlay.Name { return overlay.Name{Dir: t.dir, Path: path} }

// on makes a call on the file that locate finds.
func (t tree) on(path string, locate func(overlay.Name) (string, error), call func(host string) error) (err error) {
	host := t.dir + "/" + path
	if t.view != nil {
		host, err = locate(t.name(path))
	}
	if err == nil {
		err = call(host)
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

func (t tree) open(path string, flag int, use func(*os.File) error) error {
	return t.on(path, func(n overlay.Name) (string, error) { return t.view.Open(n, flag, t.level) }, func(host string) error {
		file, err := os.OpenFile(host, flag, 0o666)
		if err != nil {
			return err
		}
		defer file.Close()
		return use(file)
	})
}

func (t tree) write(path string, flag int, text string) error {
	return t.open(path, os.O_WRONLY|flag, func(f *os.File) error { _, err := f.WriteString(text); return err })
}

func (t tree) read(path string) (text string) {
	err := t.open(path, os.O_RDONLY, func(f *os.File) error {
		data, err := os.ReadFile(f.Name())
		text = string(data)
		return err
	})
	return fmt.Sprint(text, err)
}

func (t tree) make(path string, dir bool, call func(host string) error) error {
	return t.on(path, func(n overlay.Name) (string, error) { return t.view.Make(n, dir, t.level) }, call)
}

func (t tree) mkdir(path string) error {
	return t.make(path, true, func(host string) error { return os.Mkdir(host, 0o777) })
}

func (t tree) chmod(path string, mode fs.FileMode) error {
	return t.on(path, func(n overlay.Name) (string, error) { return t.view.Alter(n, true, t.level) }, func(host string) error { return os.Chmod(host, mode) })
}

func (t tree) remove(path string, dir bool) error {
	switch {
	case t.view != nil:
		return t.view.Remove(t.name(path), dir, t.level)
	case dir:
		return syscall.Rmdir(t.dir + "/" + path)
	}
	return syscall.Unlink(t.dir + "/" + path)
}

func (t tree) rename(from, to string) error {
	if t.view != nil {
		return t.view.Rename(t.name(from), t.name(to), t.level)
	}
	return syscall.Rename(t.dir+"/"+from, t.dir+"/"+to)
}

func (t tree) link(from, to string) (err error) {
	source, target := t.dir+"/"+from, t.dir+"/"+to
	if t.view != nil {
		source, target, err = t.view.Link(t.name(from), t.name(to), false, t.level)
	}
	if err != nil {
		return err
	}
	return syscall.Link(source, target)
}

// describe lists every name below path, with its mode and what reading it gives.
func (t tree) describe(path string) (lines []string) {
	var entries []fs.DirEntry
	t.open(path, os.O_RDONLY, func(dir *os.File) (err error) {
		merged := false
		if t.view != nil {
			entries, merged, err = t.view.List(dir.Name())
		}
		if !merged {
			entries, err = os.ReadDir(dir.Name())
		}
		return err
	})
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		t.on(inner, func(n overlay.Name) (string, error) { return t.view.Look(n, false) }, func(host string) error {
			info, err := os.Lstat(host)
			lines = append(lines, fmt.Sprint(inner, " ", entry.Type(), " ", info.Mode(), " ", t.read(inner)))
			return err
		})
		if entry.IsDir() {
			lines = append(lines, t.describe(inner)...)
		}
	}
	return lines
}

func populate(t require.TestingT, root string) tree {
	require.NoError(t, errors.Join(
		os.MkdirAll(filepath.Join(root, "dir", "dir"), 0o777),
		os.WriteFile(filepath.Join(root, "file"), []byte("top"), 0o666),
		os.WriteFile(filepath.Join(root, "dir", "file"), []byte("inner"), 0o666),
		os.Link(filepath.Join(root, "file"), filepath.Join(root, "dir", "dir", "twin")),
		os.Symlink("dir", filepath.Join(root, "link")),
		os.Symlink("file", filepath.Join(root, "dir", "link")),
	))
	return tree{dir: root}
}

func scratch(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { overlay.Delete(dir) })
	return dir
}

// over returns a view of host. Each call with the same one stands for another process.
func over(host tree, c overlay.Config) tree {
	c.Folder = host.dir + ".overlay"
	return tree{view: overlay.New(c), dir: host.dir}
}

func randomStep(t *rapid.T) func(tree) error {
	paths := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"dir", "file", "link", "new"}), 1, 2),
		func(elements []string) string { return strings.Join(elements, "/") })
	a, b := paths.Draw(t, "a"), paths.Draw(t, "b")
	steps := map[string]func(tree) error{
		"write":     func(t tree) error { return t.write(a, os.O_CREATE|os.O_TRUNC, b) },
		"append":    func(t tree) error { return t.write(a, os.O_APPEND, "more") },
		"exclusive": func(t tree) error { return t.write(a, os.O_CREATE|os.O_EXCL, b) },
		"chmod":     func(t tree) error { return t.chmod(a, 0o750) },
		"unlink":    func(t tree) error { return t.remove(a, false) },
		"rmdir":     func(t tree) error { return t.remove(a, true) },
		"mkdir":     func(t tree) error { return t.mkdir(a) },
		"rename":    func(t tree) error { return t.rename(a, b) },
		"link":      func(t tree) error { return t.link(a, b) },
		"symlink": func(t tree) error {
			return t.make(a, false, func(host string) error { return syscall.Symlink(b, host) })
		},
	}
	return steps[rapid.SampledFrom(strings.Fields("write append exclusive chmod unlink rmdir mkdir rename link symlink")).Draw(t, "step")]
}

// TestActsLikeTheHost does the same random things to a view of one tree and to a real twin. Both
// must answer alike. The tree below the view must not change or, if every change is real, end as the twin.
func TestActsLikeTheHost(t *testing.T) {
	top := scratch(t)
	seeded.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(top, "")
		require.NoError(t, err)
		defer overlay.Delete(dir)
		host, twin := populate(t, dir+"/host"), populate(t, dir+"/twin")
		untouched := host.describe(".")
		config := overlay.Config{Keeps: rapid.Bool().Draw(t, "keeps"), Node: rapid.SampledFrom([]string{"", "node"}).Draw(t, "node")}
		level := rapid.SampledFrom([]overlay.Level{overlay.Private, overlay.Everything}).Draw(t, "level")
		processes := []tree{over(host, config), over(host, config)}
		for range rapid.IntRange(1, 12).Draw(t, "steps") {
			view, step := processes[rapid.IntRange(0, 1).Draw(t, "process")], randomStep(t)
			view.level = level
			got, want := step(view), step(twin)
			require.Equal(t, want == nil, got == nil, "got %v, want %v", got, want)
			require.Equal(t, twin.describe("."), view.describe("."))
		}
		if config.Keeps && level == overlay.Everything {
			untouched = twin.describe(".")
		}
		require.Equal(t, untouched, host.describe("."))
	})
}

func TestARealWriteCarriesOverOnlyWhatItNeeds(t *testing.T) {
	host := populate(t, scratch(t)+"/host")
	private := over(host, overlay.Config{Keeps: true})
	real := private
	real.level = overlay.Everything
	require.True(t, private.view.RemoveTree(private.name("dir"), overlay.Private))
	require.NoError(t, cmp.Or(private.mkdir("dir"), private.mkdir("dir/made"), private.mkdir("empty"), private.rename("file", "backup")))
	require.NoError(t, cmp.Or(private.write("log", os.O_CREATE, "a"), private.write("draft", os.O_CREATE, "d")))

	require.NoError(t, real.write("dir/made/result", os.O_CREATE|os.O_TRUNC, "r"))
	require.NoError(t, private.write("dir/made/result", os.O_APPEND, "+"))
	require.NoError(t, real.write("file", os.O_CREATE|os.O_EXCL, "new"))
	require.NoError(t, real.write("log", os.O_APPEND, "b"))
	require.NoError(t, real.rename("draft", "dir/final"))

	const missing = "no such file or directory"
	for path, want := range map[string][2]string{
		"dir/made/result": {"r+<nil>", "r+<nil>"}, "file": {"new<nil>", "new<nil>"}, "log": {"ab<nil>", "ab<nil>"}, "dir/final": {"d<nil>", "d<nil>"},
		"dir/file": {"inner<nil>", missing}, "backup": {"top<nil>", "top<nil>"}, "draft": {missing, missing}, "empty": {missing, "is a directory"},
	} {
		assert.Equal(t, want, [2]string{host.read(path), private.read(path)}, "%s on the host, and in the view", path)
	}
}

func TestRanksThatRaceShareOneFile(t *testing.T) {
	for _, level := range []overlay.Level{overlay.Private, overlay.Everything} {
		host := populate(t, scratch(t)+"/host")
		require.NoError(t, over(host, overlay.Config{}).remove("dir/file", false))
		var ranks sync.WaitGroup
		var winners atomic.Int32
		for range 8 {
			ranks.Go(func() {
				rank := over(host, overlay.Config{Keeps: true})
				rank.level = level
				assert.NoError(t, cmp.Or(rank.write("file", os.O_APPEND, "x"), rank.write("dir/file", os.O_CREATE|os.O_APPEND, "x")))
				if rank.write("dir/dir/lock", os.O_CREATE|os.O_EXCL, "") == nil {
					winners.Add(1)
				}
			})
		}
		ranks.Wait()
		view := over(host, overlay.Config{})
		assert.Equal(t, []string{"topxxxxxxxx<nil>", "xxxxxxxx<nil>"}, []string{view.read("file"), view.read("dir/file")})
		assert.EqualValues(t, 1, winners.Load())
	}
}

func TestAbsoluteLinksStayInTheOverlay(t *testing.T) {
	dir := scratch(t)
	host, elsewhere := populate(t, dir+"/host"), populate(t, dir+"/elsewhere")
	require.NoError(t, os.Symlink(elsewhere.dir+"/file", host.dir+"/out"))
	view := over(host, overlay.Config{})
	require.NoError(t, view.write("out", os.O_TRUNC, "changed"))
	assert.Equal(t, "changed<nil>", view.read("../elsewhere/file"))
	assert.Equal(t, "top<nil>", elsewhere.read("file"))
}

func TestWhatIsReadOnlyFailsAsOnTheHost(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write anywhere")
	}
	host := populate(t, scratch(t)+"/host")
	require.NoError(t, cmp.Or(host.chmod("file", 0o444), host.chmod("dir", 0o555)))
	view := over(host, overlay.Config{})
	for i, step := range []func(tree) error{
		func(t tree) error { return t.write("file", os.O_TRUNC, "") },
		func(t tree) error { return t.write("dir/new", os.O_CREATE, "") },
		func(t tree) error { return t.mkdir("dir/new") },
		func(t tree) error { return t.remove("dir/file", false) },
		func(t tree) error { return t.rename("file", "dir/new") },
		func(t tree) error { return t.chmod(strings.Repeat("../", 20)+"etc", 0o777) },
	} {
		assert.ErrorIs(t, step(view), fs.ErrPermission, "step %d", i)
	}
	assert.False(t, view.view.RemoveTree(view.name("dir"), overlay.Private))
	assert.NoError(t, cmp.Or(view.write("dir/file", os.O_APPEND, "x"), view.chmod("dir", 0o755), view.mkdir("dir/new")))
}

func TestEachNodeHasItsOwnTemporaryFolder(t *testing.T) {
	host := populate(t, scratch(t)+"/host")
	if _, err := os.Stat("/dev/shm"); err != nil || strings.HasPrefix(host.dir, "/dev/shm") {
		t.Skip("it needs /dev/shm")
	}
	a, b := over(host, overlay.Config{Node: "a"}), over(host, overlay.Config{Node: "b"})
	local := strings.Repeat("../", 20) + "dev/shm/skel-test-node"
	require.NoError(t, cmp.Or(a.write(local, os.O_CREATE, "a"), b.write(local, os.O_CREATE, "b"), a.write("shared", os.O_CREATE, "s")))
	assert.Equal(t, []string{"a<nil>", "b<nil>", "s<nil>"}, []string{a.read(local), b.read(local), b.read("shared")})
}
