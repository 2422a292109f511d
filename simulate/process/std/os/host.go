package os

import (
	"io/fs"
	"os"
	"time"
)

// host is the FileSystem outside a sandbox.
type host struct{}

func (host) Chmod(name string, mode fs.FileMode) error { return os.Chmod(name, mode) }
func (host) Chown(name string, uid, gid int) error     { return os.Chown(name, uid, gid) }
func (host) Chtimes(name string, accessed, modified time.Time) error {
	return os.Chtimes(name, accessed, modified)
}
func (host) CopyFS(dir string, source fs.FS) error            { return os.CopyFS(dir, source) }
func (host) Create(name string) (*os.File, error)             { return os.Create(name) }
func (host) CreateTemp(dir, pattern string) (*os.File, error) { return os.CreateTemp(dir, pattern) }
func (host) DirFS(dir string) fs.FS                           { return os.DirFS(dir) }
func (host) Lchown(name string, uid, gid int) error           { return os.Lchown(name, uid, gid) }
func (host) Link(existing, name string) error                 { return os.Link(existing, name) }
func (host) Lstat(name string) (fs.FileInfo, error)           { return os.Lstat(name) }
func (host) Mkdir(name string, perm fs.FileMode) error        { return os.Mkdir(name, perm) }
func (host) MkdirAll(name string, perm fs.FileMode) error     { return os.MkdirAll(name, perm) }
func (host) MkdirTemp(dir, pattern string) (string, error)    { return os.MkdirTemp(dir, pattern) }
func (host) Open(name string) (*os.File, error)               { return os.Open(name) }
func (host) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}
func (host) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }
func (host) ReadFile(name string) ([]byte, error)       { return os.ReadFile(name) }
func (host) Readlink(name string) (string, error)       { return os.Readlink(name) }
func (host) Remove(name string) error                   { return os.Remove(name) }
func (host) RemoveAll(name string) error                { return os.RemoveAll(name) }
func (host) Rename(from, to string) error               { return os.Rename(from, to) }
func (host) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (host) Symlink(target, name string) error          { return os.Symlink(target, name) }
func (host) Truncate(name string, size int64) error     { return os.Truncate(name, size) }
func (host) WriteFile(name string, data []byte, perm fs.FileMode) error {
	return os.WriteFile(name, data, perm)
}
