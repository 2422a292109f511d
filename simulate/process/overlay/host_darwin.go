package overlay

import (
	"bytes"
	"syscall"
	"time"
	"unsafe"
)

// Supported says that overlays work on this system.
const Supported = true

// From lseek(2).
const seekData, seekHole = 4, 3

// PathOf returns the host's path of an open file.
func PathOf(fd int) (string, error) {
	var path [1024]byte // MAXPATHLEN
	if _, _, failure := syscall.Syscall(syscall.SYS_FCNTL, uintptr(fd), syscall.F_GETPATH, uintptr(unsafe.Pointer(&path))); failure != 0 {
		return "", failure
	}
	return string(path[:bytes.IndexByte(path[:], 0)]), nil
}

func replaceDescriptor(fd, by int) error {
	defer syscall.CloseOnExec(fd)
	return syscall.Dup2(by, fd)
}

func modified(stat *syscall.Stat_t) time.Time { return time.Unix(stat.Mtimespec.Unix()) }
func changed(stat *syscall.Stat_t) time.Time  { return time.Unix(stat.Ctimespec.Unix()) }
