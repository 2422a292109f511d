package skel

import (
	"cmp"
	"runtime/debug"
)

// Version returns the module's version as the go command stamped it: a tag, or a time and a commit.
func Version() string {
	const unknown = "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(info.Main.Version, unknown)
	}
	return unknown
}
