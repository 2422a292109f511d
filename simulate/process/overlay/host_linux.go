package overlay

import (
	"os"
	"strconv"
	"syscall"
	"time"
)

// Supported says that overlays work on this system.
const Supported = true

// From lseek(2).
const seekData, seekHole = 3, 4

// PathOf returns the host's path of an open file. For a pipe or a socket it is not absolute.
func PathOf(fd int) (string, error) {
	path, err := os.Readlink(Host("/proc/self/fd/" + strconv.Itoa(fd)))
	if err != nil {
		return "", syscall.EBADF
	}
	return path, nil
}

func replaceDescriptor(fd, by int) error { return syscall.Dup3(by, fd, syscall.O_CLOEXEC) }

func modified(stat *syscall.Stat_t) time.Time { return time.Unix(stat.Mtim.Unix()) }
func changed(stat *syscall.Stat_t) time.Time  { return time.Unix(stat.Ctim.Unix()) }
