//go:build !linux && !darwin

package overlay

import (
	"syscall"
	"time"
)

// Supported says that overlays work on this system. They need a way to find the path of an open file.
const Supported = false

// From lseek(2).
const seekData, seekHole = 3, 4

// PathOf returns the host's path of an open file.
func PathOf(int) (string, error) { return "", syscall.ENOSYS }

func replaceDescriptor(_, _ int) error { return syscall.ENOSYS }

func modified(*syscall.Stat_t) time.Time { return time.Time{} }
func changed(*syscall.Stat_t) time.Time  { return time.Time{} }
