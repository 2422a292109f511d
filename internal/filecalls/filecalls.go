// Package filecalls names the functions through which a program asks the standard library to change
// a file. The slicer may make such a call real, and the launcher gives a program that has one an overlay.
package filecalls

import (
	"go/types"
	"slices"
	"strings"
)

// Methods are listed by their bare names.
var changing = map[string][]string{
	"os": strings.Fields(`Chmod Chown Chtimes CopyFS Create CreateTemp Lchown Link Mkdir MkdirAll MkdirTemp OpenFile
		Remove RemoveAll Rename Symlink Truncate WriteFile`),
	"io/ioutil": strings.Fields(`TempDir TempFile WriteFile`),
	"syscall": strings.Fields(`Chmod Chown Creat Fchmod Fchmodat Fchown Fchownat Lchown Link Mkdir Mkdirat Mkfifo Mknod Mknodat
		Open Openat Removexattr Rename Renameat Rmdir Setxattr Symlink Truncate Unlink Unlinkat Utime Utimes UtimesNano`),
}

// Changes reports whether a function, which may be nil, can change a file other than through a descriptor that is open for writing.
func Changes(fn *types.Func) bool {
	return fn != nil && fn.Pkg() != nil && fn.FullName() != "(*os.File).Truncate" && slices.Contains(changing[fn.Pkg().Path()], fn.Name())
}
