package overlay

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// A Level says which of a call's changes are real, and so reach the host.
//
// A real change first needs the host to have what the view has at that name: the folders above it,
// and any content that it builds on. Nothing else of the view is carried over.
type Level uint8

const (
	Private    Level = iota
	Opening          // a file that it opens for writing is the host's
	Everything       // so is all that it makes, moves, alters or removes
)

func (f *FS) isReal(level, needed Level) bool { return f.Keeps && level >= needed }

// isBegun reports whether a real call has made or emptied a file. What is added to it later is real
// too, or the user would be left with only its beginning.
func (f *FS) isBegun(n *node) bool {
	_, begun := f.readNote(n, begunNote)
	return begun
}

// publish makes the host's entry at a path of the view stand for it from now on.
func (f *FS) publish(path string, withContent bool) error {
	n, err := f.resolve(Name{Path: path}, false)
	if err != nil || n.below == path && !n.private && n.parent.host == n.parent.path {
		return err
	}
	// Ranks that open one file at once must not remove what the first of them has made.
	unlock, err := f.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if n, err = f.resolve(Name{Path: path}, false); err != nil {
		return err
	}
	if err := f.publishFolder(n.parent); err != nil {
		return err
	}
	return f.publishNode(n, withContent)
}

// publishFolder makes sure that the host has a folder at dir's path. It leaves the view as it is.
func (f *FS) publishFolder(dir *node) error {
	if dir.parent == nil {
		return nil
	}
	if err := f.publishFolder(dir.parent); err != nil {
		return err
	}
	if old, err := lstat(dir.path); err != nil || old != nil && !old.IsDir() {
		return cmp.Or(err, error(syscall.ENOTDIR))
	} else if old != nil {
		return nil
	}
	return os.Mkdir(Host(dir.path), dir.info.Mode().Perm()|0o700)
}

func (f *FS) publishNode(n *node, withContent bool) error {
	if n.below == n.path && !n.private {
		return nil
	}
	old, err := lstat(n.path)
	switch {
	case err != nil:
	case n.isDir():
		err = f.publishTree(n)
	case old != nil && old.IsDir():
		err = syscall.EISDIR
	case n.exists():
		err = f.publishFile(n, withContent)
	case old != nil:
		err = os.Remove(Host(n.path))
	}
	if err != nil {
		return err
	}
	if err := f.setBelow(n, n.path); err != nil {
		return err
	}
	return cmp.Or(Delete(f.upper(n.path)), f.forgetInside(n))
}

func (f *FS) publishTree(dir *node) error {
	entries, err := f.entries(dir)
	if err = cmp.Or(err, f.publishFolder(dir)); err != nil {
		return err
	}
	for _, entry := range entries {
		inner, err := f.child(dir, entry.Name())
		if err == nil {
			err = f.publishNode(inner, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// publishFile puts a file in the place of the host's, whole or not at all.
func (f *FS) publishFile(n *node, withContent bool) error {
	draft, err := f.draft()
	if err != nil {
		return err
	}
	draft = n.parent.path + "/" + FolderPrefix + draft[len(f.Folder)+1:]
	defer os.Remove(Host(draft))
	// With a link, descriptors that are open on the private file go on writing to the real one.
	if n.isHosts() || n.isLink() || os.Link(Host(n.host), Host(draft)) != nil {
		if err := copyEntry(draft, n, withContent); err != nil {
			return err
		}
	}
	return os.Rename(Host(draft), Host(n.path))
}

func (f *FS) renameOnHost(from, to string) error {
	if err := f.publish(from, true); err != nil {
		return err
	}
	target, err := f.resolve(Name{Path: to}, false)
	if err != nil {
		return err
	}
	if err := f.publishFolder(target.parent); err != nil {
		return err
	}
	if err := syscall.Rename(Host(from), Host(to)); err != nil {
		return err
	}
	return cmp.Or(f.setBelow(target, to), Delete(f.upper(to)), f.forgetInside(target))
}

// lock shuts out the other processes with a folder, since not every shared file system has locks.
func (f *FS) lock() (unlock func(), err error) {
	if err := os.MkdirAll(Host(f.Folder), 0o700); err != nil {
		return nil, err
	}
	for name := Host(f.Folder + "/lock"); ; time.Sleep(time.Millisecond) {
		if err := os.Mkdir(name, 0o700); !errors.Is(err, fs.ErrExist) {
			return func() { os.Remove(name) }, err
		}
	}
}
