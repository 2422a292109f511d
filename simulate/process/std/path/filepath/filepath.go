// Package filepath searches the rank's files, which in a sandbox are the overlay's.
package filepath

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/goskel/skel/simulate/process"
)

func Abs(name string) (string, error) {
	if filepath.IsAbs(name) {
		return filepath.Clean(name), nil
	}
	return filepath.Join(process.Current().Dir(), name), nil
}

func EvalSymlinks(name string) (string, error) {
	if overlay := process.Current().Overlay(); overlay != nil {
		return overlay.EvalSymlinks(name)
	}
	return filepath.EvalSymlinks(name)
}

func Glob(pattern string) ([]string, error) {
	overlay := process.Current().Overlay()
	if overlay == nil {
		return filepath.Glob(pattern)
	}
	if strings.HasPrefix(pattern, "/") && strings.ContainsAny(pattern, "*?[") {
		pattern = "/." + pattern // Otherwise fs.Glob takes the root for an empty name.
	}
	return fs.Glob(overlay.Unrooted(), pattern)
}

func WalkDir(root string, visit fs.WalkDirFunc) error {
	if overlay := process.Current().Overlay(); overlay != nil {
		return fs.WalkDir(overlay.Unrooted(), root, visit)
	}
	return filepath.WalkDir(root, visit)
}

func Walk(root string, visit filepath.WalkFunc) error {
	if process.Current().Overlay() == nil {
		return filepath.Walk(root, visit)
	}
	return WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if entry != nil {
			info, _ = entry.Info() // The overlay's entries hold theirs already.
		}
		return visit(name, info, err)
	})
}
