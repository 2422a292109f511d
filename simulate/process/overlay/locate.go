package overlay

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"syscall"
)

// Look returns the host's file for a call that only asks about a name, such as stat or readlink.
func (f *FS) Look(name Name, follow bool) (string, error) {
	n, err := f.find(name, follow, Measured)
	if err != nil {
		return "", err
	}
	return n.host, nil
}

// Open returns the host's file to open with flag, which is private if flag could change it.
func (f *FS) Open(name Name, flag int, level Level) (string, error) {
	const exclusive = os.O_CREATE | os.O_EXCL
	writes := flag&(os.O_WRONLY|os.O_RDWR|os.O_TRUNC) != 0
	creates, empties := flag&os.O_CREATE != 0, flag&os.O_TRUNC != 0
	if creates && strings.HasSuffix(name.Path, "/") {
		return "", syscall.EISDIR
	}
	n, err := f.resolve(name, flag&exclusive != exclusive && flag&syscall.O_NOFOLLOW == 0)
	if err != nil {
		return "", err
	}
	if creates && empties && flag&os.O_EXCL == 0 {
		f.consult(name, n, Replaced)
	} else {
		f.consult(name, n, Read)
	}
	switch {
	case !n.exists() && !creates:
		return "", syscall.ENOENT
	case !n.exists():
		err = f.mayChangeEntry(name, n)
	case flag&exclusive == exclusive:
		return "", syscall.EEXIST
	case n.descriptor || n.isLink():
		return n.host, nil
	case n.isDir():
		return f.openDir(n, writes)
	case !writes:
		return n.host, nil
	case !n.info.Mode().IsRegular():
		if n.private || f.isReal(level, Opening) || isHarmlessDevice(n.path) {
			return n.host, nil
		}
		return os.DevNull, nil // Writing to a device or pipe would reach the outside.
	case flag&os.O_RDWR != 0:
		err = syscall.Access(Host(n.host), mayRead|mayWrite)
	default:
		err = syscall.Access(Host(n.host), mayWrite)
	}
	switch {
	case err != nil:
		return "", err
	case f.isReal(level, Opening):
		if err = f.publish(n.path, !empties); err == nil && (empties || !n.exists()) {
			err = cmp.Or(f.scaffold(n.parent), f.writeNote(n.path, begunNote, nothing))
		}
		return n.path, errno(err)
	case !empties && n.host == n.path && f.isBegun(n):
		return n.host, nil
	}
	return f.upper(n.path), errno(f.copyUp(n, !empties))
}

func isHarmlessDevice(path string) bool {
	return slices.Contains([]string{os.DevNull, "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx"}, path) || within("/dev/pts", path)
}

// openDir returns a folder of the host from whose path [FS.ViewOf] gives n's. Writing to a folder
// fails, or makes a file without a name there.
func (f *FS) openDir(n *node, writes bool) (string, error) {
	if n.host == n.path && !writes {
		return n.host, nil
	}
	return f.upper(n.path), errno(f.scaffold(n))
}

// Alter returns the host's file for a call that changes a mode, an owner, times or attributes.
func (f *FS) Alter(name Name, follow bool, level Level) (string, error) {
	n, err := f.find(name, follow, Read)
	if err != nil {
		return "", err
	}
	if !n.isHosts() || n.descriptor || f.isReal(level, Everything) && n.host == n.path {
		return n.host, nil
	}
	if err := mayAlter(n); err != nil {
		return "", err
	}
	switch {
	case n.isDir():
		err = cmp.Or(f.scaffold(n), copyAttributes(f.upper(n.path), n.info), f.writeNote(n.path, ownNote, nothing))
	case n.isLink() || n.info.Mode().IsRegular():
		err = f.copyUp(n, true)
	default: // A device cannot be copied, so a blank file takes the change.
		blank, err := f.draft()
		return blank, errno(cmp.Or(err, os.WriteFile(Host(blank), nil, 0o600)))
	}
	return f.upper(n.path), errno(err)
}

// Make returns the host's path at which to make a new folder, link or pipe.
func (f *FS) Make(name Name, level Level) (string, error) {
	n, err := f.vacant(name)
	if err != nil {
		return "", err
	}
	// A folder that the program has removed only in the view is still there, with the user's files.
	if old, _ := lstat(n.path); f.isReal(level, Everything) && (old == nil || !old.IsDir()) {
		return n.path, errno(f.publish(n.path, true))
	}
	return f.upper(n.path), errno(f.scaffold(n.parent))
}

// MakeSocket is Make for a socket, whose path must be short.
func (f *FS) MakeSocket(name Name) (string, error) {
	n, err := f.vacant(name)
	if err == syscall.EEXIST {
		return "", syscall.EADDRINUSE
	} else if err != nil {
		return "", err
	}
	short, err := f.draft()
	return short, errno(cmp.Or(err, f.setBelow(n, short)))
}

// vacant returns a free name that the program may take.
func (f *FS) vacant(name Name) (*node, error) {
	n, _, err := f.entry(name)
	switch {
	case err != nil:
		return nil, err
	case n.exists():
		return nil, syscall.EEXIST
	}
	return n, f.mayChangeEntry(name, n)
}
