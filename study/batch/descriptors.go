package batch

import (
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// inheritedInput returns a descriptor that each run inherits from skel's own caller and could read data from, or -1.
func inheritedInput() int {
	folder, err := os.Open("/dev/fd")
	if err != nil {
		return -1
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		fd, _ := strconv.Atoi(name)
		if fd <= unix.Stderr || fd == number("PMI_FD") { // That one is the launcher's line to its process.
			continue
		}
		var stat unix.Stat_t
		onExec, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		mode, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		if err == nil && onExec&unix.FD_CLOEXEC == 0 && mode&unix.O_ACCMODE != unix.O_WRONLY &&
			unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT != unix.S_IFCHR {
			return fd
		}
	}
	return -1
}

// inheritsInput reports whether a program that uses descriptors by number may read what no hash covers.
func (b *Batch) inheritsInput() bool {
	fd := inheritedInput()
	if fd >= 0 {
		b.Warn(fmt.Sprintf("the program may read descriptor %d, which skel inherited, so its points run again each time; if it needs none, add %[1]d<&- to the command", fd))
	}
	return fd >= 0
}
