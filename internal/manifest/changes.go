package manifest

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Hash identifies the content of the named file. Line endings and a byte order
// mark do not count in Go source, where they change nothing; in data they do.
func Hash(name string, data []byte) string {
	if base := path.Base(name); base == "go.mod" || path.Ext(base) == ".go" {
		data = plainText(data)
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func plainText(data []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
}

// Edits lists, in order, the paths that differ from what skel wrote.
type Edits struct {
	Changed, Added, Removed []string
}

// Edits compares the skeleton in dir with what was written. It follows no
// symbolic links, and skips a hidden folder such as .git: see [Manifest.Foreign].
func (m *Manifest) Edits(dir string) (Edits, error) {
	var edits Edits
	missing := maps.Clone(m.Files)
	folder := os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || name == Name {
			return err
		}
		foreign := m.Foreign(name)
		if foreign && entry.IsDir() {
			return fs.SkipDir
		}
		if foreign || entry.IsDir() {
			return nil
		}
		file, written := m.Files[name]
		delete(missing, name)
		if !written {
			edits.Added = append(edits.Added, name)
			return nil
		}
		if !entry.Type().IsRegular() {
			edits.Changed = append(edits.Changed, name)
			return nil
		}
		data, err := fs.ReadFile(folder, name)
		if Hash(name, data) != file.Hash {
			edits.Changed = append(edits.Changed, name)
		}
		return err
	})
	edits.Removed = slices.Sorted(maps.Keys(missing))
	return edits, err
}

// Foreign reports whether name is a hidden entry at the skeleton's root that
// skel did not write. Those belong to other tools, like git or an editor: they
// are not edits, and they outlive a new extraction.
func (m *Manifest) Foreign(name string) bool {
	if !strings.HasPrefix(name, ".") || strings.Contains(name, "/") {
		return false
	}
	for written := range m.Files {
		if written == name || strings.HasPrefix(written, name+"/") {
			return false
		}
	}
	return true
}

// Stale returns, in order, the display paths of the files that were changed,
// added or removed between the extraction and current, the original as loaded now.
func (m *Manifest) Stale(current map[string]Source) []string {
	var stale []string
	for name, source := range m.Sources {
		if current[name].Hash != source.Hash {
			stale = append(stale, name)
		}
	}
	for name := range current {
		if _, known := m.Sources[name]; !known {
			stale = append(stale, name)
		}
	}
	slices.Sort(stale)
	return stale
}

// OriginalDir returns where the original's main package was when the skeleton
// in dir was written, provided that both have kept their relative places.
func (m *Manifest) OriginalDir(dir string) string {
	if filepath.IsAbs(m.Original) {
		return m.Original
	}
	return filepath.Join(dir, filepath.FromSlash(m.Original))
}

// StaleOnDisk is the quick form of [Manifest.Stale] for the skeleton in dir,
// without loading the original. It returns the user's own files that can still
// be found and have changed.
func (m *Manifest) StaleOnDisk(dir string) []string {
	var stale []string
	for name, source := range m.Sources {
		filename := filepath.Join(m.OriginalDir(dir), filepath.FromSlash(name))
		if info, err := os.Stat(filename); !source.Own || err != nil || !info.Mode().IsRegular() {
			continue
		}
		if data, err := os.ReadFile(filename); err == nil && Hash(name, data) != source.Hash {
			stale = append(stale, name)
		}
	}
	slices.Sort(stale)
	return stale
}
