package overlay

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Open opens a file for reading.
func (f *FS) Open(name string) (*os.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

// ReadFile returns a file's content.
func (f *FS) ReadFile(name string) ([]byte, error) {
	file, err := f.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// Stat describes a file.
func (f *FS) Stat(name string) (fs.FileInfo, error) { return f.stat("stat", name, true) }

// Lstat describes a file or link.
func (f *FS) Lstat(name string) (fs.FileInfo, error) { return f.stat("lstat", name, false) }

func (f *FS) stat(op, name string, follow bool) (fs.FileInfo, error) {
	if follow && namesDescriptor(name) {
		return os.Stat(name)
	}
	p, err := f.find(name, follow)
	if f.consult(name, p, false); err != nil {
		return nil, pathError(op, name, err)
	}
	info, err := p.node.stat(filepath.Base(name))
	return info, pathError(op, name, err)
}

func (n *node) stat(name string) (fs.FileInfo, error) {
	info, err := os.Lstat(n.host)
	if err != nil || info.Name() == name {
		return info, err
	}
	return renamedInfo{info, name}, nil
}

type renamedInfo struct {
	fs.FileInfo
	name string
}

func (i renamedInfo) Name() string { return i.name }

// ReadDir lists a directory in order.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	p, err := f.find(name, true)
	if f.consult(name, p, true); err == nil && !p.node.mode.IsDir() {
		err = syscall.ENOTDIR
	}
	var names []string
	if err == nil {
		names, err = p.node.names()
	}
	if err != nil {
		return nil, pathError("open", name, err)
	}
	entries := []fs.DirEntry{}
	for _, entry := range names {
		// As in os.ReadDir, an entry that has just vanished is left out.
		if child, _ := p.node.child(entry); child != nil {
			if info, err := child.stat(entry); err == nil {
				entries = append(entries, fs.FileInfoToDirEntry(info))
			}
		}
	}
	return entries, nil
}

// Readlink returns the target of a link.
func (f *FS) Readlink(name string) (target string, err error) {
	p, err := f.find(name, false)
	if err == nil {
		target, err = os.Readlink(p.node.host)
	}
	return target, pathError("readlink", name, err)
}

// Directory returns the absolute path of a directory, as os.Chdir and os.Getwd would.
func (f *FS) Directory(name string) (string, error) {
	p, err := f.find(name, true)
	if err == nil && !p.node.mode.IsDir() {
		err = syscall.ENOTDIR
	}
	return p.path(), pathError("chdir", name, err)
}

// EvalSymlinks returns name without links, as the function of path/filepath does.
func (f *FS) EvalSymlinks(name string) (string, error) {
	p, err := f.find(name, true)
	if err != nil {
		return "", pathError("lstat", name, err)
	}
	if filepath.IsAbs(name) {
		return p.path(), nil
	}
	dir, err := f.Directory(".")
	if err != nil {
		return "", err
	}
	return filepath.Rel(dir, p.path())
}

// DirFS returns the tree at dir.
func (f *FS) DirFS(dir string) fs.FS { return rooted{f, dir} }

// Unrooted returns the overlay as an fs.FS that takes any path, absolute or relative.
func (f *FS) Unrooted() fs.FS { return unrooted{f} }

type unrooted struct{ *FS }

func (u unrooted) Open(name string) (fs.File, error) {
	file, err := u.FS.Open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

type rooted struct {
	fs  *FS
	dir string
}

func within[T any](r rooted, name string, do func(string) (T, error)) (none T, err error) {
	if !fs.ValidPath(name) {
		return none, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return do(r.dir + "/" + name)
}

func (r rooted) Open(name string) (fs.File, error)          { return within(r, name, unrooted{r.fs}.Open) }
func (r rooted) ReadDir(name string) ([]fs.DirEntry, error) { return within(r, name, r.fs.ReadDir) }
func (r rooted) Stat(name string) (fs.FileInfo, error)      { return within(r, name, r.fs.Stat) }
func (r rooted) Lstat(name string) (fs.FileInfo, error)     { return within(r, name, r.fs.Lstat) }
func (r rooted) ReadLink(name string) (string, error)       { return within(r, name, r.fs.Readlink) }
