//go:build linux || darwin

package payload

import (
	"math"
	"syscall"
)

// reserve maps 32 TiB of address space, or as much as the process can spare.
func reserve() []byte {
	const wanted, least = min(1<<45, math.MaxInt/4+1), 1 << 20
	for size := wanted; size >= least; size /= 2 {
		mapping := mapUnbacked(size)
		if mapping == nil {
			continue
		}
		if size < wanted && syscall.Munmap(mapping) == nil {
			return mapUnbacked(size / 4) // Address space is limited: leave most of it to the heap.
		}
		return mapping
	}
	return nil
}

func mapUnbacked(size int) []byte {
	mapping, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE,
		syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE)
	if err != nil {
		return nil
	}
	return mapping
}
