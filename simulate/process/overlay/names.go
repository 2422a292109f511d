package overlay

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// create makes a new node of the given type, whose host file make creates.
func (f *FS) create(name string, mode fs.FileMode, make func(host string) error) error {
	p, err := f.resolve(name, false)
	if err != nil {
		return err
	}
	if p.node != nil {
		return syscall.EEXIST
	}
	host := f.newHost()
	if err = make(host); err == nil {
		p.set(&node{host: host, mode: mode, private: true})
	}
	return err
}

// Mkdir creates a directory.
func (f *FS) Mkdir(name string, perm fs.FileMode) error {
	return pathError("mkdir", name, f.create(name, fs.ModeDir, func(host string) error { return os.Mkdir(host, perm|0o700) }))
}

// MkdirAll creates a directory and any missing parents.
func (f *FS) MkdirAll(name string, perm fs.FileMode) error {
	if info, err := f.Stat(name); err == nil {
		if !info.IsDir() {
			return pathError("mkdir", name, syscall.ENOTDIR)
		}
		return nil
	}
	if parent, _ := filepath.Split(strings.TrimRight(name, "/")); len(parent) > 1 {
		if err := f.MkdirAll(parent[:len(parent)-1], perm); err != nil {
			return err
		}
	}
	err := f.Mkdir(name, perm)
	if info, missing := f.Lstat(name); missing == nil && info.IsDir() {
		return nil // The name ends in a dot or two.
	}
	return err
}

// Symlink creates a symbolic link.
func (f *FS) Symlink(target, name string) error {
	return linkError("symlink", target, name, f.create(name, fs.ModeSymlink, func(host string) error { return os.Symlink(target, host) }))
}

// Link gives a regular file another name.
func (f *FS) Link(existing, name string) error {
	p, err := f.find(existing, false)
	if err == nil && !p.node.mode.IsRegular() {
		err = syscall.EPERM
	}
	if err == nil {
		err = f.makePrivate(&p, true)
	}
	if err == nil {
		err = f.create(name, 0, func(host string) error { return os.Link(p.node.host, host) })
	}
	return linkError("link", existing, name, err)
}

// Remove removes a file or an empty directory.
func (f *FS) Remove(name string) error {
	p, err := f.find(name, false)
	if err == nil && p.node.mode.IsDir() {
		var names []string
		if names, err = p.node.names(); len(names) > 0 {
			err = syscall.ENOTEMPTY
		}
	}
	if err == nil {
		p.clear()
	}
	return pathError("remove", name, err)
}

// RemoveAll removes a file or a whole directory, if it exists.
func (f *FS) RemoveAll(name string) error {
	if filepath.Base(name) == "." && name != "" {
		return pathError("RemoveAll", name, syscall.EINVAL)
	}
	p, err := f.find(name, false)
	if err == nil {
		p.clear()
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return pathError("unlinkat", name, err)
}

// clear empties the place, and frees the disk space of what it held.
func (p *place) clear() {
	p.node.free()
	p.set(nil)
}

func (n *node) free() {
	if n == nil {
		return
	}
	for _, child := range n.children {
		child.free()
	}
	if n.private {
		os.Remove(n.host) // At worst it stays until the private folder goes.
	}
}

// Rename moves a file or directory.
func (f *FS) Rename(from, to string) error {
	source, err := f.find(from, false)
	var target place
	if err == nil {
		target, err = f.resolve(to, false)
	}
	switch {
	case err != nil:
	case target.node != nil && target.node.mode.IsDir() && (from == to || source.path() != target.path()):
		err = syscall.EEXIST
	case source.path() == target.path():
	case strings.HasPrefix(target.path(), strings.TrimSuffix(source.path(), "/")+"/"):
		err = syscall.EINVAL
	case target.node != nil && source.node.mode.IsDir():
		err = syscall.ENOTDIR
	default:
		target.node.free()
		target.set(source.node)
		source.set(nil)
	}
	return linkError("rename", from, to, err)
}

// CreateTemp creates a file with a new name.
func (f *FS) CreateTemp(dir, pattern string) (*os.File, error) {
	return f.OpenFile(f.unusedName(dir, pattern), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

// MkdirTemp creates a directory with a new name.
func (f *FS) MkdirTemp(dir, pattern string) (string, error) {
	name := f.unusedName(dir, pattern)
	if err := f.Mkdir(name, 0o700); err != nil {
		return "", err
	}
	return name, nil
}

// unusedName fills in a pattern with a number, of the same length in every run.
func (f *FS) unusedName(dir, pattern string) string {
	if dir == "" {
		dir = os.TempDir()
	}
	prefix, suffix := pattern, ""
	if star := strings.LastIndex(pattern, "*"); star >= 0 {
		prefix, suffix = pattern[:star], pattern[star+1:]
	}
	for n := 1_000_000_000 + f.created; ; n++ {
		name := strings.TrimSuffix(dir, "/") + "/" + prefix + strconv.Itoa(n) + suffix
		if _, err := f.Lstat(name); err != nil {
			return name
		}
	}
}

// CopyFS copies a file system into dir.
func (f *FS) CopyFS(dir string, source fs.FS) error {
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		to := filepath.Join(dir, name)
		switch entry.Type() {
		case fs.ModeDir:
			return f.MkdirAll(to, 0o777)
		case fs.ModeSymlink:
			target, err := fs.ReadLink(source, name)
			if err != nil {
				return err
			}
			return f.Symlink(target, to)
		}
		data, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		return pathError("open", to, f.create(to, 0, func(host string) error { return os.WriteFile(host, data, 0o666) }))
	})
}
