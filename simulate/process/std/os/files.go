package os

import (
	"io/fs"
	"os"
	"time"

	"github.com/goskel/skel/simulate/process"
)

// A FileSystem has the functions of package os that take a path.
type FileSystem interface {
	Chmod(name string, mode fs.FileMode) error
	Chown(name string, uid, gid int) error
	Chtimes(name string, accessed, modified time.Time) error
	CopyFS(dir string, source fs.FS) error
	Create(name string) (*os.File, error)
	CreateTemp(dir, pattern string) (*os.File, error)
	DirFS(dir string) fs.FS
	Lchown(name string, uid, gid int) error
	Link(existing, name string) error
	Lstat(name string) (fs.FileInfo, error)
	Mkdir(name string, perm fs.FileMode) error
	MkdirAll(name string, perm fs.FileMode) error
	MkdirTemp(dir, pattern string) (string, error)
	Open(name string) (*os.File, error)
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	ReadDir(name string) ([]fs.DirEntry, error)
	ReadFile(name string) ([]byte, error)
	Readlink(name string) (string, error)
	Remove(name string) error
	RemoveAll(name string) error
	Rename(from, to string) error
	Stat(name string) (fs.FileInfo, error)
	Symlink(target, name string) error
	Truncate(name string, size int64) error
	WriteFile(name string, data []byte, perm fs.FileMode) error
}

// Files returns the sandbox's overlay, or else the host's files.
func Files() FileSystem {
	if overlay := process.Current().Overlay(); overlay != nil {
		return overlay
	}
	return host{}
}

func Chdir(name string) error { return process.Current().Chdir(name) }
func Getwd() (string, error)  { return process.Current().Dir(), nil }

// A File has the methods of os.File that act on more than the file's content.
type File struct{ file *os.File }

// WrapFile returns the stand-in for f's methods.
func WrapFile(f *os.File) File { return File{f} }

func (f File) Chdir() error { return Chdir(f.file.Name()) }

// Chmod goes by name in a sandbox, where a file open for reading may be the user's own.
func (f File) Chmod(mode fs.FileMode) error {
	if overlay := process.Current().Overlay(); overlay != nil && f.file != nil {
		return overlay.Chmod(f.file.Name(), mode)
	}
	return f.file.Chmod(mode)
}

// Chown goes by name in a sandbox, as Chmod does.
func (f File) Chown(uid, gid int) error {
	if overlay := process.Current().Overlay(); overlay != nil && f.file != nil {
		return overlay.Chown(f.file.Name(), uid, gid)
	}
	return f.file.Chown(uid, gid)
}
