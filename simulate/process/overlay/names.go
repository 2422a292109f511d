package overlay

import (
	"cmp"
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
	if old, _ := lstat(n.path); old != nil && old.IsDir() == dir && f.isReal(level, Everything) {
		// A folder may still hold files that the program has removed only in the view.
		if err := os.Remove(Host(n.path)); err != nil && !errors.Is(err, syscall.ENOTEMPTY) {
			return errno(err)
		}
	}
	return errno(f.clear(n))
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
	return cmp.Or(Delete(f.upper(n.path)), f.forgetInside(n))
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

// forgetInside drops the notes on a folder's attributes and entries.
func (f *FS) forgetInside(n *node) (err error) {
	notes := f.stored("notes", n.path)
	entries, _ := readHostDir(notes)
	for _, entry := range entries {
		if entry.Name() != belowNote {
			err = cmp.Or(err, Delete(notes+"/"+entry.Name()))
		}
	}
	return err
}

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
		return errno(f.renameOnHost(source.path, target.path))
	}
	// A real write to the old name must not show under the new one.
	if f.Keeps && source.isHosts() && source.info.Mode().IsRegular() && f.copyUp(source, true) == nil {
		source.private = true
	}
	return errno(f.move(source, target))
}

func isDots(name Name) bool { return path.Base(name.Path) == "." || path.Base(name.Path) == ".." }

func (f *FS) move(source, target *node) error {
	if err := f.scaffold(target.parent); err != nil {
		return err
	}
	below := source.below
	if !source.isDir() && source.private {
		if err := f.hideBelow(source); err != nil {
			return err
		}
		return syscall.Rename(Host(f.upper(source.path)), Host(f.upper(target.path)))
	}
	if lower, _ := lstat(below); below == "" || lower == nil {
		below = ""
	}
	// The source's notes take the place of the target's.
	notes := f.stored("notes", target.path)
	if err := cmp.Or(f.writeNote(source.path, belowNote, cmp.Or(below, nothing)), Delete(notes), os.MkdirAll(Host(path.Dir(notes)), 0o700)); err != nil {
		return err
	}
	if err := cmp.Or(syscall.Rename(Host(f.stored("notes", source.path)), Host(notes)), Delete(f.upper(target.path))); err != nil {
		return err
	}
	if source.private {
		if err := syscall.Rename(Host(f.upper(source.path)), Host(f.upper(target.path))); err != nil {
			return err
		}
	}
	return cmp.Or(f.scaffold(source.parent), f.writeNote(source.path, belowNote, nothing))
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
		if err = f.publish(source.path, true); err == nil {
			err = f.publish(target.path, true)
		}
		return source.path, target.path, errno(err)
	}
	return f.upper(source.path), f.upper(target.path), errno(cmp.Or(f.copyUp(source, true), f.scaffold(target.parent)))
}
