//go:build skelmpi

package native

import (
	"sync"
	"syscall"

	"github.com/goskel/skel/simulate/payload"
)

// A real library needs memory even for a buffer without content. All such buffers of a
// rank share it, so that a rank needs as much as its largest call, not as its arrays.

// outgoing returns the memory to send b from. Without content that is the far end of the
// scratch mapping, which nothing writes and which therefore takes no memory.
func outgoing(b payload.Buffer) []byte {
	if content := b.Content(); content != nil || b.Size == 0 {
		return content
	}
	all := scratchFor(b)
	return all[len(all)-b.Size:]
}

// incoming returns the memory to receive a point-to-point message for b in.
func incoming(b payload.Buffer) []byte {
	if content := b.Content(); content != nil || b.Size == 0 {
		return content
	}
	return scratchFor(b)[:b.Size]
}

var scratch = payload.Scratch[byte](payload.Room[byte](), payload.Room[byte]())

func scratchFor(b payload.Buffer) []byte {
	if b.Size > len(scratch)/2 {
		fail("a buffer of %d bytes takes over half of the %d bytes of address space that content-free buffers have", b.Size, len(scratch))
	}
	return scratch
}

// apart returns send, or a copy of it if it shares memory with recv, which MPI forbids.
func apart(send, recv payload.Buffer) payload.Buffer {
	if payload.Overlap(send, recv) {
		return send.Clone(nil)
	}
	return send
}

// A loan is the memory in which a collective receives. Unlike a point-to-point receive it
// cannot share that with another call: other ranks' content may pass through it.
type loan struct {
	memory  []byte
	mapping []byte // nil if the memory is the program's
}

var spare struct {
	sync.Mutex
	mappings [][]byte
}

func borrow(b payload.Buffer) loan {
	if content := b.Content(); content != nil || b.Size == 0 {
		return loan{memory: content}
	}
	var mapping []byte
	spare.Lock()
	if last := len(spare.mappings) - 1; last >= 0 {
		mapping, spare.mappings = spare.mappings[last], spare.mappings[:last]
	}
	spare.Unlock()
	if len(mapping) < b.Size {
		if mapping != nil {
			syscall.Munmap(mapping)
		}
		// Room to grow costs nothing until it is written.
		var err error
		mapping, err = syscall.Mmap(-1, 0, 2*b.Size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE)
		if err != nil {
			fail("cannot get %d bytes of memory to receive in: %v", b.Size, err)
		}
	}
	return loan{mapping[:b.Size], mapping}
}

func (l loan) giveBack() {
	if l.mapping != nil {
		spare.Lock()
		spare.mappings = append(spare.mappings, l.mapping)
		spare.Unlock()
	}
}
