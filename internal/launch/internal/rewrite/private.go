package rewrite

import "strings"

// PrivateModule holds the program's copies of standard packages.
const PrivateModule = "skel.invalid/std"

// IsPrivate reports whether a program gets its own copy of a standard package,
// rewritten to have per-rank variables. That suits a package with much hidden
// state whose types the rest of the standard library does not hand out.
func IsPrivate(path string) bool {
	return path == "flag" || path == "encoding/gob" || path == "internal/saferio" // which gob needs
}

// PrivatePath returns the import path of the copy of a standard package.
func PrivatePath(path string) string {
	return PrivateModule + "/" + strings.TrimPrefix(path, "internal/")
}
