//go:build skelmpi

package native

import (
	"math"

	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/trace"
)

// This file checks that the blocks of a collective lie within its buffers. A role is "send" or "receive".

// leading returns the start of a buffer, which must have that many bytes.
func (k call) leading(role string, buffer payload.Buffer, bytes int) payload.Buffer {
	if buffer.Size < bytes {
		fail("%v needs a %s buffer of %d elements, but it has %d", k.op, role, bytes/buffer.Type.Size(), buffer.Len())
	}
	return buffer.Slice(0, bytes)
}

// share returns the bytes of each rank's equal share of whole.
func (k call) share(c *Comm, whole payload.Buffer, role string) int {
	if whole.Len()%c.size != 0 {
		fail("%v cannot divide a %s buffer of %d elements among %d ranks", k.op, role, whole.Len(), c.size)
	}
	return whole.Size / c.size
}

// evenBlocks returns the caller's block, which is its share of whole if the two are one
// slice, and the part of whole that all ranks' blocks take.
func (k call) evenBlocks(c *Comm, block, whole payload.Buffer, role string) (own, all payload.Buffer) {
	if payload.Same(block, whole) {
		size := k.share(c, whole, role)
		return block.Slice(c.rank*size, size), whole
	}
	return block, k.leading(role, whole, c.size*block.Size)
}

// unevenBlock returns the caller's block of a checked layout.
func (k call) unevenBlock(c *Comm, block, whole payload.Buffer, counts, offsets []int) payload.Buffer {
	count, width := counts[c.rank], whole.Type.Size()
	switch {
	case block.Len() == count:
		return block
	case !payload.Same(block, whole):
		fail("mismatched collective: %v has count %d for this rank, whose own buffer has %d elements", k.op, count, block.Len())
	}
	return block.Slice(offsets[c.rank]*width, count*width)
}

// appendLayout checks counts and offsets against whole, and adds them to a table for the library.
func (k call) appendLayout(table []int32, c *Comm, whole payload.Buffer, counts, offsets []int, role string) []int32 {
	table = k.appendCounts(table, c, counts)
	k.checkPerRank(c, "offsets", offsets)
	for rank, offset := range offsets {
		if count := counts[rank]; count == 0 {
			offset = 0 // It may be anything.
		} else if offset < 0 || count > whole.Len()-offset {
			fail("%v has count %d and offset %d for rank %d, outside the %s buffer of %d elements", k.op, count, offset, rank, role, whole.Len())
		}
		table = append(table, k.narrow("offset", offset, rank))
	}
	return table
}

func (k call) appendCounts(table []int32, c *Comm, counts []int) []int32 {
	k.checkPerRank(c, "counts", counts)
	for rank, count := range counts {
		table = append(table, k.narrow("count", count, rank))
	}
	return table
}

func (k call) checkPerRank(c *Comm, name string, list []int) {
	if len(list) != c.size {
		fail("%v has %d %s for %d ranks", k.op, len(list), name, c.size)
	}
}

func (k call) narrow(name string, value, rank int) int32 {
	if value < 0 || value > math.MaxInt32 {
		fail("%v has %s %d for rank %d, but MPI takes only 0 to %d there", k.op, name, value, rank, math.MaxInt32)
	}
	return int32(value)
}

// countsDetail returns the digest of a call's counts, if there is a trace.
func (k call) countsDetail(counts []int, element payload.Type) uint64 {
	if !k.traced() {
		return 0
	}
	return trace.CountsDetail(counts, element.Size())
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
