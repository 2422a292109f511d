package process

import (
	"bytes"
	"fmt"
	"os"
	"syscall"
	"unsafe"
)

// ownPages swaps the whole pages of a large piece of memory by remapping them, which
// takes about the same time for any size. It returns the rest.
func ownPages(memory []byte) (rest [][]byte) {
	const worthRemapping = 256 << 10
	if len(memory) < worthRemapping {
		return [][]byte{memory}
	}
	page := os.Getpagesize()
	head := -int(uintptr(unsafe.Pointer(&memory[0]))) & (page - 1)
	pages := memory[head:][:(len(memory)-head)&^(page-1)]
	home, size := uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages))

	initial, zeros := map[int][]byte{}, make([]byte, page)
	for at := 0; at < len(pages); at += page {
		if !bytes.Equal(pages[at:at+page], zeros) {
			initial[at] = bytes.Clone(pages[at : at+page])
		}
	}
	renew := func() {
		movePages(newPages(size), home, size)
		for at, content := range initial {
			copy(pages[at:], content)
		}
	}
	renew() // Only one mapping can be moved at a time, and the program's file may have given several.
	parked := map[*Rank]uintptr{}
	swapped.swaps = append(swapped.swaps, func(from, to *Rank) {
		parked[from] = newPages(size)
		if movePages(home, parked[from], size); parked[to] == 0 {
			renew()
		} else {
			movePages(parked[to], home, size)
		}
	})
	return [][]byte{memory[:head], memory[head+len(pages):]}
}

// newPages maps zeros.
func newPages(size uintptr) uintptr {
	mapped, err := syscall.Mmap(-1, 0, int(size), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE)
	if err != nil {
		fatal(fmt.Errorf("cannot give each rank its own C variables: %w", err))
	}
	return uintptr(unsafe.Pointer(&mapped[0]))
}

func movePages(from, to, size uintptr) {
	const mayMove, fixed = 1, 2
	if _, _, errno := syscall.RawSyscall6(syscall.SYS_MREMAP, from, size, size, mayMove|fixed, to, 0); errno != 0 {
		fatal(fmt.Errorf("cannot give each rank its own C variables: %w", errno))
	}
}
