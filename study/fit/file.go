package fit

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/goskel/skel/study/machinefile"
)

// nameFor names a machine after its file.
func nameFor(path string) string {
	words := strings.FieldsFunc(strings.TrimSuffix(filepath.Base(path), ".toml"), unicode.IsControl)
	return cmp.Or(strings.Join(words, " "), "fitted")
}

// write saves the machine under its report.
func (r Result) write(path string) error {
	report := "Written by \"skel machine fit\". The errors below are those of the values as it wrote them.\n" + r.Report()
	for _, warning := range r.Warnings() {
		report += "\nWarning: " + warning + ".\n"
	}
	text := bytes.NewBufferString(machinefile.Comment(report) + "\n")
	err := machinefile.Write(text, r.Machine)
	if err == nil {
		err = replaceFile(path, text.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot write -o %s: %w", path, cause(err))
	}
	return nil
}

// replaceFile leaves either the old file or the whole new one. It writes through a link, and straight to a pipe or device.
func replaceFile(path string, data []byte) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft := filepath.Join(filepath.Dir(path), ".skel-"+rand.Text())
	defer os.Remove(draft)
	if err := os.WriteFile(draft, data, 0o666); err != nil {
		return err
	}
	if old != nil {
		if err := os.Chmod(draft, old.Mode().Perm()); err != nil {
			return err
		}
	}
	return os.Rename(draft, path)
}

// cause drops the name of a temporary file from an error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
