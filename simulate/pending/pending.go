// Package pending writes the output of a run that may fail, and loses neither that nor an earlier file.
//
// Where the path holds an earlier file, the output goes beside it, as run.partial.trace does beside
// run.trace. Only a run that ends normally moves it over. Otherwise it stays there for the user to
// read, even if the process is killed.
package pending

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A File is output whose run has not ended yet.
type File struct {
	// Path is where to write it.
	Path string

	replaces string // the earlier file, or ""
	created  bool
}

// Begin chooses where the output for path is written, and reserves that name.
func Begin(path string) (*File, error) {
	earlier, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// Another run may get there first, and a link may lead nowhere yet.
		if err := reserve(path, 0o666); !errors.Is(err, fs.ErrExist) {
			return &File{Path: path, created: true}, err
		}
		return &File{Path: path}, nil
	case err != nil:
		return nil, err
	case earlier.Size() == 0 || isStream(path):
		return &File{Path: path}, nil
	}
	path = target(path)
	extension := filepath.Ext(path)
	for n, mark := 1, ".partial"; ; mark = fmt.Sprint(".partial", n) {
		if f, err := beside(path, strings.TrimSuffix(path, extension)+mark+extension, 0o666); !errors.Is(err, fs.ErrExist) {
			return f, err
		}
		n++
	}
}

// Draft is [Begin] for output that is of no use unless it is whole. Until it is committed it has a hidden name,
// also where there is no earlier file.
func Draft(path string, mode fs.FileMode) (*File, error) {
	if isStream(path) {
		return &File{Path: path}, nil
	}
	path = target(path)
	return beside(path, filepath.Join(filepath.Dir(path), ".skel-"+rand.Text()), mode)
}

// target returns the file that a link leads to, which is replaced in place of the link.
func target(path string) string {
	if link, err := os.Lstat(path); err == nil && link.Mode().Type() == fs.ModeSymlink {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		}
	}
	return path
}

// beside reserves a name for what is to replace path. Unless that is an executable, it gets the earlier file's permissions.
func beside(path, name string, mode fs.FileMode) (*File, error) {
	if err := reserve(name, mode); err != nil {
		return nil, err
	}
	if earlier, err := os.Stat(path); err == nil && mode&0o111 == 0 {
		os.Chmod(name, earlier.Mode().Perm()|0o200) // Not every file system has permissions.
	}
	return &File{Path: name, replaces: path, created: true}, nil
}

// isStream reports whether path is a pipe, a device or the name of an open descriptor. It must be
// written as it is, and holds nothing to lose.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return true
	}
	path = filepath.Clean(path)
	return strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

func reserve(path string, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	return file.Close()
}

// Beside reports whether the output lies beside an earlier file.
func (f *File) Beside() bool { return f.replaces != "" }

// Commit puts the output of a run that has ended normally in the earlier file's place.
func (f *File) Commit() error {
	if f.Beside() {
		if err := os.Rename(f.Path, f.replaces); err != nil {
			return err
		}
		f.Path, f.replaces = f.replaces, ""
	}
	f.created = false
	return nil
}

// Discard removes output that is of no use.
func (f *File) Discard() {
	if f.created {
		os.Remove(f.Path)
	}
}
