package outfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/goskel/skel/simulate/pending"
)

// Replace leaves either the old file or the whole new one. It writes through a link, and straight to a pipe or device.
func Replace(path string, data []byte) error {
	return Cause(Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}))
}

// Stream is Replace for content that is made as it is written.
func Stream(path string, write func(io.Writer) error) error {
	return replace(path, 0o666, write)
}

// Install is Replace with a copy of an executable.
func Install(path, executable string) error {
	source, err := os.Open(executable)
	if err != nil {
		return err
	}
	defer source.Close()
	return Cause(replace(path, 0o777, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	}))
}

func replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	return draft(path, mode, write, (*pending.File).Commit)
}

// Create is Stream for a file that must not exist, even if it appears meanwhile.
func Create(path string, write func(io.Writer) error) error {
	return draft(path, 0o666, write, func(f *pending.File) error { return os.Link(f.Path, path) })
}

// draft writes the output for path, and has place put it there if it is whole.
func draft(path string, mode fs.FileMode, write func(io.Writer) error, place func(*pending.File) error) error {
	output, err := pending.Draft(path, mode)
	if err != nil {
		return err
	}
	defer output.Discard()
	file, err := os.OpenFile(output.Path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	if err := cmp.Or(write(file), file.Close()); err != nil {
		return err
	}
	return place(output)
}

// FillFolder has fill write the files of a folder, which must be new or empty. If fill fails, it stays so.
func (f File) FillFolder(fill func(dir string) error) error {
	entries, err := os.ReadDir(f.Path)
	isNew := errors.Is(err, fs.ErrNotExist)
	switch {
	case isNew:
		err = os.MkdirAll(f.Path, 0o777)
	case len(entries) > 0:
		err = errors.New("the folder is not empty; remove it, or name another")
	}
	if err != nil {
		return f.refuse(err)
	}
	if err = fill(f.Path); err != nil {
		entries, _ = os.ReadDir(f.Path)
		for _, entry := range entries {
			os.RemoveAll(filepath.Join(f.Path, entry.Name()))
		}
		if isNew {
			os.Remove(f.Path)
		}
	}
	return err
}

// Cause drops the name of the file, which may be a temporary one, from an error.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
