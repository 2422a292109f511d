// Package skel holds the source of the runtime: the packages under mpi and
// simulate, which the skel command links into users' programs. It sits at the
// module's root because go:embed cannot reach a parent folder.
package skel

import (
	"embed"
	"io/fs"
	"strings"
)

// ModulePath is the module that provides the runtime.
const ModulePath = "github.com/goskel/skel"

//go:embed mpi simulate
var embedded embed.FS

// RuntimeFiles returns the runtime's source without its tests, keyed by
// slash-separated path from the module's root.
func RuntimeFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(embedded, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		files[name], err = embedded.ReadFile(name)
		return err
	})
	return files, err
}
