package overlay

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// maxLinks is how many symbolic links one path may pass through, as on Linux.
const maxLinks = 40

// An FS is an overlay. Its methods behave as the functions of package os do.
type FS struct {
	root      *node
	private   string
	created   int
	workDir   func() string
	consulted map[string]bool
}

// A node is a file, directory or link of the view.
type node struct {
	host     string
	mode     fs.FileMode      // the type bits
	private  bool             // whether host may be changed
	children map[string]*node // a nil child has been removed
}

// A place is a name in a directory, which may or may not be taken.
type place struct {
	parents []*node  // from the root
	names   []string // names[i] is in parents[i]
	node    *node
}

// New returns an overlay that keeps its files in a new folder. Relative paths
// start from what workDir returns.
func New(folder string, workDir func() string) (*FS, error) {
	return &FS{root: &node{host: "/", mode: fs.ModeDir}, private: folder, workDir: workDir, consulted: map[string]bool{}}, os.Mkdir(folder, 0o700)
}

// newHost returns an unused path in the private folder.
func (f *FS) newHost() string {
	f.created++
	return filepath.Join(f.private, strconv.Itoa(f.created))
}

// child returns what the directory n has under name, or nil.
func (n *node) child(name string) (*node, error) {
	if child, changed := n.children[name]; changed {
		return child, nil
	}
	host := filepath.Join(n.host, name)
	info, err := os.Lstat(host)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &node{host: host, mode: info.Mode().Type()}, nil
}

// names lists the directory n in order.
func (n *node) names() ([]string, error) {
	entries, err := os.ReadDir(n.host)
	if err != nil {
		return nil, err
	}
	present := map[string]bool{}
	for _, entry := range entries {
		present[entry.Name()] = true
	}
	for name, child := range n.children {
		if present[name] = true; child == nil {
			delete(present, name)
		}
	}
	return slices.Sorted(maps.Keys(present)), nil
}

// resolve finds the place that name refers to. follow says whether a link at
// the end of it is followed.
func (f *FS) resolve(name string, follow bool) (place, error) {
	if name == "" {
		return place{}, syscall.ENOENT
	}
	if !filepath.IsAbs(name) {
		name = f.workDir() + "/" + name
	}
	p := place{node: f.root}
	rest := strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		element := rest[0]
		rest = rest[1:]
		switch {
		case p.node == nil && element == "":
			continue
		case p.node == nil:
			return p, syscall.ENOENT
		case !p.node.mode.IsDir():
			return p, syscall.ENOTDIR
		case element == "" || element == ".":
			continue
		case element == "..":
			if last := len(p.parents) - 1; last >= 0 {
				p = place{p.parents[:last], p.names[:last], p.parents[last]}
			}
			continue
		}
		child, err := p.node.child(element)
		if err != nil {
			return p, err
		}
		if child == nil || child.mode != fs.ModeSymlink || !follow && len(rest) == 0 {
			p = place{append(p.parents, p.node), append(p.names, element), child}
			continue
		}
		if links++; links > maxLinks {
			return p, syscall.ELOOP
		}
		target, err := os.Readlink(child.host)
		if err != nil {
			return p, err
		}
		if filepath.IsAbs(target) {
			p = place{node: f.root}
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return p, nil
}

// find is resolve for a name that must exist.
func (f *FS) find(name string, follow bool) (place, error) {
	p, err := f.resolve(name, follow)
	if err == nil && p.node == nil {
		err = syscall.ENOENT
	}
	return p, err
}

// set puts n, or nothing, in the place, which must not be the root.
func (p *place) set(n *node) {
	p.node = n
	for i, parent := range p.parents {
		if parent.children == nil {
			parent.children = map[string]*node{}
		}
		if i+1 == len(p.parents) {
			parent.children[p.names[i]] = n
		} else if parent.children[p.names[i]] == nil {
			parent.children[p.names[i]] = p.parents[i+1]
		} else {
			// Since p was resolved, another place has entered this directory in the tree.
			p.parents[i+1] = parent.children[p.names[i]]
		}
	}
}

// path returns the absolute name of the place, which passes through no link.
func (p place) path() string { return "/" + strings.Join(p.names, "/") }

// pathError blames name for err, and not the host's file behind it.
func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: cause(err)}
}

func linkError(op, from, to string, err error) error {
	if err == nil {
		return nil
	}
	return &os.LinkError{Op: op, Old: from, New: to, Err: cause(err)}
}

func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}
