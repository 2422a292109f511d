package overlay

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
)

// maxLinks is how many symbolic links one path may pass through, as on Linux.
const maxLinks = 40

// A node is a name of the view as it was at one moment. It may or may not be taken.
type node struct {
	parent *node
	path   string // absolute, and through no link
	// private says that it has an entry in the overlay's folder.
	private bool
	// below is the host's path that shows where it has none, or "".
	below string
	// host is the file that stands for it, and info describes that. Both are zero if the name is free.
	host string
	info fs.FileInfo
	// descriptor marks a name for an open file, which only the host can follow.
	descriptor bool
}

func (n *node) exists() bool { return n.info != nil }
func (n *node) isDir() bool  { return n.exists() && n.info.IsDir() }
func (n *node) isLink() bool { return n.exists() && n.info.Mode().Type() == fs.ModeSymlink }

// isHosts reports whether the file that stands for n is one of the user's.
func (n *node) isHosts() bool { return n.exists() && n.host == n.below }

// isPublic reports whether the view has just what the host has at n's path, and inside it.
func (n *node) isPublic() bool { return n.below == n.path && !n.private }

// lstat returns nil, and no error, for a missing file.
func lstat(host string) (fs.FileInfo, error) {
	info, err := os.Lstat(Host(host))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return info, errno(err)
}

func (f *FS) root() (*node, error) {
	f.refresh(f.Folder + "/files")
	upper, _ := lstat(f.upper("/"))
	info, err := lstat("/")
	return &node{path: "/", private: upper != nil, below: "/", host: "/", info: info}, err
}

// refresh makes NFS forget that it has found a name missing in these folders, which another node
// may have made since. Opening a folder does that.
func (f *FS) refresh(dirs ...string) {
	if f.Node == "" {
		return
	}
	for _, dir := range dirs {
		if fd, err := syscall.Open(Host(dir), syscall.O_RDONLY|syscall.O_CLOEXEC, 0); err == nil {
			syscall.Close(fd)
		}
	}
}

// join is path.Join for a clean folder and one element.
func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// child looks a name up in the folder dir.
func (f *FS) child(dir *node, name string) (n *node, err error) {
	n = &node{parent: dir, path: join(dir.path, name)}
	if dir.below != "" {
		n.below = join(dir.below, name)
	}
	if dir.private {
		f.refresh(f.upper(dir.path), f.stored("notes", dir.path))
		if below, noted := f.readNote(n, belowNote); below == nothing {
			n.below = ""
		} else if noted {
			n.below = below
		}
		if n.info, err = lstat(f.upper(n.path)); err != nil {
			return nil, err
		}
		if n.private = n.exists(); n.private {
			n.host = f.upper(n.path)
		}
	}
	if n.below == "" || n.private && !n.isDir() {
		return n, nil
	}
	lower, err := lstat(n.below)
	if n.private && lower != nil {
		if _, own := f.readNote(n, ownNote); own || !lower.IsDir() {
			return n, nil
		}
	}
	if lower != nil && !f.adoptCopy(n, lower) {
		n.host, n.info = n.below, lower
	}
	return n, err
}

// resolve finds the node that a name refers to. follow says whether a link at its end is followed.
func (f *FS) resolve(name Name, follow bool) (*node, error) {
	if name.Path == "" {
		return nil, syscall.ENOENT
	}
	if strings.ContainsRune(name.Path, 0) {
		return nil, syscall.EINVAL
	}
	whole := f.ViewOf(name.Path)
	if !path.IsAbs(whole) {
		whole = f.ViewOf(name.Dir) + "/" + whole
	}
	folders := f.folders()
	root, err := folders.get(nil, "/", f.root)
	n, rest := root, strings.Split(whole, "/")
	for links := 0; len(rest) > 0 && err == nil; {
		element := rest[0]
		rest = rest[1:]
		switch {
		case !n.exists() && element == "":
			continue
		case !n.exists():
			f.consult(name, n, Looked)
			return nil, syscall.ENOENT
		case !n.isDir():
			f.consult(name, n, Looked)
			return nil, syscall.ENOTDIR
		case element == "" || element == "." || element == ".." && n.parent == nil:
			continue
		case element == "..":
			n = n.parent
			continue
		}
		dir := n
		if len(rest) == 0 {
			n, err = f.child(dir, element)
		} else {
			n, err = folders.get(dir, join(dir.path, element), func() (*node, error) { return f.child(dir, element) })
		}
		if err != nil {
			f.consult(name, dir, Looked)
			break
		}
		n.descriptor = dir.path == "/dev/fd"
		if !n.isLink() || !follow && len(rest) == 0 {
			continue
		}
		if links++; links > maxLinks {
			return nil, syscall.ELOOP
		}
		f.consult(name, n, Looked)
		var target string
		if target, err = os.Readlink(Host(n.host)); len(rest) == 0 && namesStream(n, target) {
			n.descriptor = true
			break
		}
		if n = dir; path.IsAbs(target) {
			n = root
		}
		rest = append(strings.Split(f.ViewOf(target), "/"), rest...)
	}
	return n, errno(err)
}

// namesStream reports whether a link is Linux's name for an open file that has no other name, or
// that the process may write already, as it may standard output.
func namesStream(link *node, target string) bool {
	return within("/proc", link.path) && path.Base(link.parent.path) == "fd" &&
		(!path.IsAbs(target) || strings.HasSuffix(target, " (deleted)") || link.info.Mode()&0o200 != 0)
}

// find is resolve for a name that must exist, and on which the program then depends.
func (f *FS) find(name Name, follow bool, use Use) (*node, error) {
	n, err := f.resolve(name, follow)
	if err != nil {
		return nil, err
	}
	if f.consult(name, n, use); !n.exists() {
		return nil, syscall.ENOENT
	}
	return n, nil
}

// entry is resolve for a call that makes, moves or removes a name. It follows no link at the end,
// and reports whether slashes there ask for a folder.
func (f *FS) entry(name Name) (n *node, wantsDir bool, err error) {
	if trimmed := strings.TrimRight(name.Path, "/"); trimmed != "" && trimmed != name.Path {
		name.Path, wantsDir = trimmed, true
	}
	if n, err = f.resolve(name, false); err == nil {
		f.consult(name, n, Looked)
	}
	return n, wantsDir, err
}
