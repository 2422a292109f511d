// Package pending writes the output of a run that may fail, and loses neither that nor an earlier file.
//
// Where the path holds an earlier file, the output goes beside it, as run.partial.trace does beside
// run.trace. Only a run that ends normally moves it over. Otherwise it stays there for the user to
// read, even if the process is killed.
package pending

import (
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
	case earlier.Size() == 0 || IsStream(path):
		return &File{Path: path}, nil
	}
	if link, err := os.Lstat(path); err == nil && link.Mode().Type() == fs.ModeSymlink {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	extension := filepath.Ext(path)
	for n, mark := 1, ".partial"; ; mark = fmt.Sprint(".partial", n) {
		beside := strings.TrimSuffix(path, extension) + mark + extension
		if err := reserve(beside, earlier.Mode().Perm()|0o200); !errors.Is(err, fs.ErrExist) {
			return &File{Path: beside, replaces: path, created: true}, err
		}
		n++
	}
}

// IsStream reports whether path is a pipe, a device or the name of an open descriptor. It must be
// written as it is, and holds nothing to lose.
func IsStream(path string) bool {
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
