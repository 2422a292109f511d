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

// RealMPITag is the build tag that puts a real MPI library in the simulator's place.
const RealMPITag = "skelmpi"

// RuntimeFiles returns the runtime's source without its tests and its real-MPI back end,
// keyed by slash-separated path from the module's root.
func RuntimeFiles() (map[string][]byte, error) { return readFiles(false) }

// RealMPIFiles returns the source that RuntimeFiles lacks for a build with RealMPITag.
func RealMPIFiles() (map[string][]byte, error) { return readFiles(true) }

func isForRealMPI(name string) bool {
	return strings.HasPrefix(name, "mpi/native/") || strings.HasSuffix(name, "_"+RealMPITag+".go")
}

func readFiles(forRealMPI bool) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(embedded, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go") || isForRealMPI(name) != forRealMPI:
			return nil
		}
		files[name], err = embedded.ReadFile(name)
		return err
	})
	return files, err
}
