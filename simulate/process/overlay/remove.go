package overlay

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"
)

// Remove removes an empty folder, as rmdir does, or else any other name, as unlink does.
func (f *FS) Remove(name Name, dir bool, level Level) error {
	n, wantsDir, err := f.entry(name)
	switch base := path.Base(name.Path); {
	case err != nil:
		return err
	case !n.exists():
		return syscall.ENOENT
	case dir && base == ".":
		return syscall.EINVAL
	case dir && base == "..":
		return syscall.ENOTEMPTY
	}
	switch err := f.mayChangeEntry(name, n); {
	case err != nil:
		return err
	case !dir && n.isDir():
		return syscall.EISDIR
	case (dir || wantsDir) && !n.isDir():
		return syscall.ENOTDIR
	case dir && !f.isEmpty(name, n):
		return syscall.ENOTEMPTY
	}
	if f.isReal(level, Everything) {
		return f.onHost(func() error { return os.Remove(Host(n.path)) }, n)
	}
	return errno(f.clear(n))
}

// onHost makes a real change that moves or removes the first of these names.
func (f *FS) onHost(change func() error, names ...*node) error {
	if err := f.publish(withInside, names...); err != nil {
		return err
	}
	if err := change(); err != nil {
		return errno(err)
	}
	return errno(f.announceIfFolder(names[0]))
}

func (f *FS) announceIfFolder(n *node) error {
	if !n.isDir() {
		return nil
	}
	return f.announce()
}

func (f *FS) isEmpty(name Name, dir *node) bool {
	f.consult(name, dir, Listed)
	entries, err := f.entries(dir)
	return err == nil && len(entries) == 0
}

// RemoveTree removes a folder with all that it holds in one step, and reports whether it could. If
// not, the caller must remove the entries one by one, and so finds which of them fail.
func (f *FS) RemoveTree(name Name, level Level) bool {
	n, _, err := f.entry(name)
	if base := path.Base(name.Path); err != nil || !n.isDir() || base == "." || base == ".." || f.isReal(level, Everything) {
		return false
	}
	return f.mayChangeEntry(name, n) == nil && f.mayEmpty(n) && f.clear(n) == nil
}

func (f *FS) mayEmpty(dir *node) bool {
	entries, err := f.entries(dir)
	if err != nil || dir.info.Mode()&fs.ModeSticky != 0 || syscall.Access(Host(dir.host), mayRead|mayWrite|maySearch) != nil {
		return false
	}
	for _, entry := range entries {
		if entry.IsDir() {
			if inner, err := f.child(dir, entry.Name()); err != nil || !inner.isDir() || !f.mayEmpty(inner) {
				return false
			}
		}
	}
	return true
}

// clear frees a name. What lies below goes first, so that no other rank sees it show through.
func (f *FS) clear(n *node) error {
	if err := f.hideBelow(n); err != nil {
		return err
	}
	if !n.isDir() && n.private {
		return syscall.Unlink(Host(f.upper(n.path)))
	}
	return errors.Join(f.dropPrivate(n), f.announceIfFolder(n))
}

func (f *FS) hideBelow(n *node) error {
	if n.below == "" {
		return nil
	}
	if lower, _ := lstat(n.below); lower == nil && n.below == n.path {
		return nil
	}
	return f.setBelow(n, "")
}

// dropPrivate removes n's private entry, and the notes on its attributes and entries.
func (f *FS) dropPrivate(n *node) error {
	if err := Delete(f.upper(n.path)); err != nil {
		return err
	}
	notes := f.stored("notes", n.path)
	entries, _ := readHostDir(notes)
	for _, entry := range entries {
		if entry.Name() == belowNote {
			continue
		}
		if err := Delete(notes + "/" + entry.Name()); err != nil {
			return err
		}
	}
	return nil
}
