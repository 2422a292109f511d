//go:build skelmpi

package native

import (
	"math"

	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/trace"
)

// This file checks that the blocks of a collective lie within its buffers. A role is "send" or "receive".

func (k call) check(err error) {
	if err != nil {
		fail("%v %v", k.op, err)
	}
}

// leading returns the start of a buffer, which must have that many bytes.
func (k call) leading(role string, buffer payload.Buffer, bytes int) payload.Buffer {
	k.check(buffer.CheckRoom(role, bytes))
	return buffer.Slice(0, bytes)
}

// share returns the bytes of each rank's equal share of whole.
func (k call) share(c *Comm, whole payload.Buffer, role string) int {
	k.check(whole.CheckDivisible(role, c.size))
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
	k.check(whole.CheckLayout(role, counts, offsets, c.size))
	table = k.appendCounts(table, c, counts)
	for rank, offset := range offsets {
		if counts[rank] == 0 {
			offset = 0 // It may be anything.
		}
		table = append(table, k.narrow("offset", offset, rank))
	}
	return table
}

func (k call) appendCounts(table []int32, c *Comm, counts []int) []int32 {
	k.check(payload.CheckPerRank("counts", counts, c.size))
	for rank, count := range counts {
		table = append(table, k.narrow("count", count, rank))
	}
	return table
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
