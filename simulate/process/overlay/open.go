package overlay

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// namesDescriptor reports whether name stands for an open file of the process.
// Only the host can follow such a link.
func namesDescriptor(name string) bool {
	return slices.Contains([]string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}, name) || filepath.Dir(name) == "/dev/fd"
}

// OpenFile opens a file, first making it private if flag could change it.
func (f *FS) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	if namesDescriptor(name) {
		return os.OpenFile(name, flag, perm)
	}
	host, err := f.hostToOpen(name, flag)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	// Opening by descriptor lets the file keep the name that the program gave.
	fd, err := syscall.Open(host, flag|syscall.O_CLOEXEC, uint32(perm.Perm()))
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return os.NewFile(uintptr(fd), name), nil
}

func (f *FS) hostToOpen(name string, flag int) (string, error) {
	const exclusive = os.O_CREATE | os.O_EXCL
	p, err := f.resolve(name, flag&exclusive != exclusive)
	writes := flag&(os.O_WRONLY|os.O_RDWR|os.O_TRUNC) != 0
	if flag&(os.O_WRONLY|os.O_TRUNC|os.O_EXCL) == 0 {
		f.consult(name, p, p.node != nil && p.node.mode.IsDir())
	}
	switch {
	case err != nil:
		return "", err
	case p.node == nil && flag&os.O_CREATE == 0:
		return "", syscall.ENOENT
	case p.node == nil:
		p.set(&node{host: f.newHost(), private: true})
	case flag&exclusive == exclusive:
		return "", syscall.EEXIST
	case p.node.mode.IsDir() && (writes || flag&os.O_CREATE != 0):
		return "", syscall.EISDIR
	case p.node.mode.IsDir() && len(p.node.children) > 0:
		return f.snapshot(p.node)
	case writes && p.node.mode.IsRegular():
		err = f.makePrivate(&p, flag&os.O_TRUNC == 0)
	case writes && p.node.host != os.DevNull && p.node.host != "/dev/tty":
		return os.DevNull, nil // Writing to a device or pipe would reach the outside.
	}
	return p.node.host, err
}

// snapshot returns a host directory with the names that a changed directory has now.
func (f *FS) snapshot(dir *node) (string, error) {
	names, err := dir.names()
	if err != nil {
		return "", err
	}
	host := f.newHost()
	err = os.Mkdir(host, 0o700)
	for _, name := range names {
		if child, _ := dir.child(name); child != nil && child.mode.IsDir() {
			err = errors.Join(err, os.Mkdir(filepath.Join(host, name), 0o700))
		} else if child != nil {
			err = errors.Join(err, os.WriteFile(filepath.Join(host, name), nil, 0o600))
		}
	}
	return host, err
}

// makePrivate replaces the regular file at p by a copy, with or without its content.
func (f *FS) makePrivate(p *place, withContent bool) error {
	if p.node.private {
		return nil
	}
	info, err := os.Stat(p.node.host)
	if err != nil {
		return err
	}
	copied, err := os.Create(f.newHost())
	if err != nil {
		return err
	}
	if withContent {
		var original *os.File
		if original, err = os.Open(p.node.host); err == nil {
			_, err = io.Copy(copied, original)
			original.Close()
		}
	}
	err = errors.Join(err, copied.Chmod(info.Mode().Perm()), copied.Close(), os.Chtimes(copied.Name(), time.Time{}, info.ModTime()))
	if err == nil {
		p.set(&node{host: copied.Name(), private: true})
	}
	return err
}

// Create creates or empties a file.
func (f *FS) Create(name string) (*os.File, error) {
	return f.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// WriteFile gives a file new content.
func (f *FS) WriteFile(name string, data []byte, perm fs.FileMode) error {
	file, err := f.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// alter applies a change of attributes to a regular file. Other kinds of file keep theirs.
func (f *FS) alter(op, name string, follow bool, change func(host string) error) error {
	p, err := f.find(name, follow)
	if err == nil && p.node.mode.IsRegular() {
		if err = f.makePrivate(&p, true); err == nil {
			err = change(p.node.host)
		}
	}
	return pathError(op, name, err)
}

// Chmod changes a file's mode.
func (f *FS) Chmod(name string, mode fs.FileMode) error {
	return f.alter("chmod", name, true, func(host string) error { return os.Chmod(host, mode) })
}

// Chown changes a file's owner.
func (f *FS) Chown(name string, uid, gid int) error {
	return f.alter("chown", name, true, func(host string) error { return os.Chown(host, uid, gid) })
}

// Lchown is Chown without following a link.
func (f *FS) Lchown(name string, uid, gid int) error {
	return f.alter("lchown", name, false, func(host string) error { return os.Chown(host, uid, gid) })
}

// Chtimes changes a file's times.
func (f *FS) Chtimes(name string, accessed, modified time.Time) error {
	return f.alter("chtimes", name, true, func(host string) error { return os.Chtimes(host, accessed, modified) })
}

// Truncate changes a file's size.
func (f *FS) Truncate(name string, size int64) error {
	file, err := f.OpenFile(name, os.O_WRONLY, 0)
	if err == nil {
		err = errors.Join(file.Truncate(size), file.Close())
	}
	return pathError("truncate", name, err)
}
