// Package ioutil has the older names for file operations, over the rank's files.
package ioutil

import (
	"io/fs"
	"os"

	rankos "github.com/goskel/skel/simulate/process/std/os"
)

func ReadFile(name string) ([]byte, error)           { return rankos.Files().ReadFile(name) }
func TempDir(dir, pattern string) (string, error)    { return rankos.Files().MkdirTemp(dir, pattern) }
func TempFile(dir, pattern string) (*os.File, error) { return rankos.Files().CreateTemp(dir, pattern) }

func WriteFile(name string, data []byte, perm fs.FileMode) error {
	return rankos.Files().WriteFile(name, data, perm)
}

func ReadDir(name string) ([]fs.FileInfo, error) {
	entries, err := rankos.Files().ReadDir(name)
	if err != nil {
		return nil, err
	}
	infos := make([]fs.FileInfo, 0, len(entries))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	return infos, nil
}
