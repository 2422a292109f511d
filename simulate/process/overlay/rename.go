package overlay

import (
	"cmp"
	"errors"
	"os"
	"path"
	"syscall"
)

// Rename moves a file or a folder.
func (f *FS) Rename(from, to Name, level Level) error {
	source, fromDir, err := f.entry(from)
	if err != nil {
		return err
	}
	target, toDir, err := f.entry(to)
	switch {
	case err != nil:
		return err
	case source.parent == nil || target.parent == nil || isDots(from) || isDots(to):
		return syscall.EBUSY
	case !sameDevice(source, target):
		return syscall.EXDEV
	case !source.exists():
		return syscall.ENOENT
	case (fromDir || toDir) && !source.isDir():
		return syscall.ENOTDIR
	case source.path == target.path || target.exists() && os.SameFile(source.info, target.info):
		return nil
	case within(source.path, target.path):
		return syscall.EINVAL
	}
	switch err := cmp.Or(f.mayChangeEntry(from, source), f.mayChangeEntry(to, target)); {
	case err != nil:
		return err
	case target.exists() && source.isDir() && !target.isDir():
		return syscall.ENOTDIR
	case target.isDir() && !source.isDir():
		return syscall.EISDIR
	case target.isDir() && !f.isEmpty(to, target):
		return syscall.ENOTEMPTY
	case f.isReal(level, Everything):
		return f.onHost(func() error { return syscall.Rename(Host(source.path), Host(target.path)) }, source, target)
	case source.isDir():
		return errno(errors.Join(f.moveFolder(source, target), f.announce()))
	}
	return errno(f.moveFile(source, target))
}

func isDots(name Name) bool { return path.Base(name.Path) == "." || path.Base(name.Path) == ".." }

// origin returns the host's path that n is made from, or "".
func origin(n *node) string {
	if n.below != "" {
		if lower, _ := lstat(n.below); lower != nil {
			return n.below
		}
	}
	return ""
}

// inherit puts the host's path below n, or if that is "" hides what lies there.
func (f *FS) inherit(n *node, host string) error {
	if host == "" {
		return f.hideBelow(n)
	}
	return f.setBelow(n, host)
}

// moveFile orders its steps so that another rank finds the old or the new file at the target, and never none.
func (f *FS) moveFile(source, target *node) error {
	from := origin(source)
	if err := f.scaffold(target.parent); err != nil {
		return err
	}
	if !source.private {
		if err := f.setBelow(target, from); err != nil {
			return err
		}
		if err := Delete(f.upper(target.path)); err != nil {
			return err
		}
		return f.hideBelow(source)
	}
	if err := f.hideBelow(source); err != nil {
		return err
	}
	if err := syscall.Rename(Host(f.upper(source.path)), Host(f.upper(target.path))); err != nil {
		return err
	}
	return f.inherit(target, from)
}

func (f *FS) moveFolder(source, target *node) error {
	if err := f.scaffold(target.parent); err != nil {
		return err
	}
	if err := f.dropPrivate(target); err != nil {
		return err
	}
	if err := f.writeBelow(target, origin(source)); err != nil {
		return err
	}
	if err := f.moveNotes(source.path, target.path); err != nil {
		return err
	}
	if source.private {
		if err := syscall.Rename(Host(f.upper(source.path)), Host(f.upper(target.path))); err != nil {
			return err
		}
	}
	return f.writeBelow(source, "")
}

// moveNotes moves the notes on a folder's attributes and entries.
func (f *FS) moveNotes(from, to string) error {
	entries, err := readHostDir(f.stored("notes", from))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := "/" + entry.Name(); entry.Name() != belowNote {
			if err := syscall.Rename(Host(f.stored("notes", from)+name), Host(f.stored("notes", to)+name)); err != nil {
				return err
			}
		}
	}
	return f.bequeathInside(to)
}

// Link returns the host's paths for a call that gives a file another name.
func (f *FS) Link(existing, name Name, follow bool, level Level) (from, to string, err error) {
	source, err := f.find(existing, follow, Read)
	if err != nil {
		return "", "", err
	}
	target, err := f.vacant(name)
	switch {
	case err != nil:
		return "", "", err
	case source.isDir():
		return "", "", syscall.EPERM
	case source.descriptor:
		return source.host, f.upper(target.path), errno(f.scaffold(target.parent))
	case !sameDevice(source, target):
		return "", "", syscall.EXDEV
	case f.isReal(level, Everything):
		return source.path, target.path, f.publish(entryOnly, source, target)
	}
	if err := f.copyUp(source, true); err != nil {
		return "", "", errno(err)
	}
	if err := f.scaffold(target.parent); err != nil {
		return "", "", errno(err)
	}
	return f.upper(source.path), f.upper(target.path), errno(f.inherit(target, origin(source)))
}
