package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// Name is the manifest's file name. It avoids ".json" so that a user's
	// go:embed pattern does not pick it up.
	Name = "skel.manifest"
	// Version is the newest format that this package reads, and the one it writes.
	// In format 1, nothing marks the changes to files that are real.
	Version = 2
	// MaxBytes is the size of the largest manifest.
	MaxBytes = 64 << 20
	// MaxLines is the most lines that the Go files of one skeleton may have in all.
	MaxLines = 4 << 20
)

// A Manifest describes a skeleton folder. All paths use slashes.
type Manifest struct {
	Version int `json:"version"`
	// Package is the import path of the original's main package.
	Package string `json:"package"`
	// Original is the folder of that package, relative to the skeleton.
	Original string `json:"original"`
	// LoneFile is the name, in that folder, of the .go file that was the whole package, or is "".
	LoneFile string `json:"lone_file,omitempty"`
	// Main is the folder of the main package within the skeleton.
	Main string `json:"main"`
	// Tags are the build tags with which the original was loaded.
	Tags []string `json:"tags,omitempty"`
	// Modules are the skeleton's modules that hold the user's own code.
	Modules []string `json:"modules"`
	// Adapters maps an import path to the user's adapter for it, a folder within the skeleton.
	Adapters map[string]string `json:"adapters,omitempty"`
	// ClockBranches are the original's branches that depend on a clock, as file:line.
	ClockBranches []string `json:"clock_branches,omitempty"`
	// Loosened lists the directives by which the skeleton's calls may differ from the original's.
	Loosened []Loosening `json:"loosened,omitempty"`
	// Kept names the functions whose calls were made criteria.
	Kept []string `json:"kept,omitempty"`
	// RealCalls lists the calls whose changes to files are real, in packages that were copied whole.
	// Elsewhere the source marks them.
	RealCalls []RealCall `json:"real_calls,omitempty"`
	// Recording is nil unless the skeleton replays one run.
	Recording *Recording `json:"recording,omitempty"`
	// Profile is nil unless the skeleton's times were measured.
	Profile *Profile `json:"profile,omitempty"`
	// Sources maps the display path of each of the original's files to its state at extraction.
	Sources map[string]Source `json:"sources"`
	// Files maps each path within the skeleton to its state as written.
	Files map[string]File `json:"files"`
}

// A Source is a file of the original program.
type Source struct {
	Hash string `json:"hash"`
	// Own marks the user's files, whose display paths are relative to Manifest.Original.
	Own bool `json:"own,omitempty"`
}

// A File is a file of the skeleton. Only Go files that have an original carry more than a hash.
type File struct {
	Hash string `json:"hash"`
	// Original is the display path of the file that this one was made from.
	Original string `json:"original,omitempty"`
	// Lines lists each line's original line: "7" is one line, "7-9" is three in
	// a row, "7x3" is three from the same line, and 0 stands for none.
	Lines string `json:"lines,omitempty"`
	// Prints holds each line's fingerprint, in base64.
	Prints []byte `json:"prints,omitempty"`
}

// Read reads the manifest of the skeleton in dir. When dir has none, the error
// matches [fs.ErrNotExist].
func Read(dir string) (*Manifest, error) {
	name := filepath.Join(dir, Name)
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	m, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

// Decode parses and checks a manifest.
func Decode(data []byte) (*Manifest, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("a manifest may take at most %d MiB", MaxBytes>>20)
	}
	var m Manifest
	// A newer format may not fit our fields, so its version outranks the error.
	err := json.Unmarshal(plainText(data), &m)
	if m.Version > Version {
		return nil, fmt.Errorf("manifest version %d is newer than this skel reads (%d); upgrade skel, or extract into a new folder", m.Version, Version)
	}
	if err == nil {
		err = m.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("damaged manifest: %w; restore it, or extract into a new folder", err)
	}
	return &m, nil
}

// Encode returns the manifest as indented JSON. It refuses one that [Decode] would.
func (m *Manifest) Encode() ([]byte, error) {
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return nil, err
	}
	if len(data) >= MaxBytes {
		return nil, fmt.Errorf("a manifest may take at most %d MiB", MaxBytes>>20)
	}
	return append(data, '\n'), m.validate()
}

func (m *Manifest) validate() error {
	if m.Version < 1 {
		return errors.New("it has no version")
	}
	if len(m.Files) == 0 {
		return errors.New("it lists no files")
	}
	if err := checkInside(m.Main); err != nil {
		return fmt.Errorf("main: %w", err)
	}
	for path, dir := range m.Adapters {
		if err := checkInside(dir); err != nil {
			return fmt.Errorf("adapter for %q: %w", path, err)
		}
	}
	for _, call := range m.RealCalls {
		if call.Mark != "Real" && call.Mark != "RealOpens" {
			return fmt.Errorf("real_calls: %q is neither Real nor RealOpens", call.Mark)
		}
	}
	total := 0
	for name, file := range m.Files {
		if err := checkInside(name); err != nil {
			return fmt.Errorf("files: %w", err)
		}
		if total += len(file.Prints) / printSize; total > MaxLines {
			return fmt.Errorf("a skeleton may have at most %d lines", MaxLines)
		}
		if _, err := file.writtenOrigins(); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	return nil
}

func checkInside(path string) error {
	if !fs.ValidPath(path) || !filepath.IsLocal(path) || strings.Contains(path, `\`) {
		return fmt.Errorf("%q is not a path inside the skeleton's folder", path)
	}
	return nil
}
