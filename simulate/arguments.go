package simulate

import (
	"github.com/goskel/skel/simulate/payload"
	"github.com/goskel/skel/simulate/trace"
)

// This file checks the arguments of collectives. A role is "send" or "receive".

func (c *Comm) is(rank int) bool { return int(c.rank) == rank }

func (c *Comm) beginRooted(op trace.Op, root int) *Task {
	t := c.begin(op)
	if uint(root) >= uint(c.group.size) {
		t.failRank(c, "rooted at", root)
	}
	return t
}

// check fails the run with an error of package payload's.
func (t *Task) check(err error) {
	if err != nil {
		t.fail(BadArgument, "%v %v", t.call, err)
	}
}

// divide returns the bytes of each rank's equal share of whole.
func (t *Task) divide(c *Comm, whole payload.Buffer, role string) int {
	t.check(whole.CheckDivisible(role, c.group.size))
	return whole.Size / c.group.size
}

// ownBlock checks that whole has room for a block from each rank, and returns the
// caller's: block itself, or its share of whole if the two are one slice.
func (t *Task) ownBlock(c *Comm, block, whole payload.Buffer, role string) payload.Buffer {
	if payload.Same(block, whole) {
		size := t.divide(c, whole, role)
		return block.Slice(int(c.rank)*size, size)
	}
	if whole.Size/c.group.size < block.Size {
		t.fail(BadArgument, "%v needs a %s buffer of %d elements for each of %d ranks, but it has %d in all",
			t.call, role, block.Len(), c.group.size, whole.Len())
	}
	return block
}

func (t *Task) checkLayout(c *Comm, whole payload.Buffer, counts, offsets []int, role string) layout {
	t.check(whole.CheckLayout(role, counts, offsets, c.group.size))
	return layout{counts: counts, offsets: offsets, elementSize: whole.Type.Size()}
}

// ownUnevenBlock is ownBlock for a checked layout.
func (t *Task) ownUnevenBlock(c *Comm, block, whole payload.Buffer, l *layout) payload.Buffer {
	size := l.size(int(c.rank))
	switch {
	case block.Size == size:
		return block
	case !payload.Same(block, whole):
		t.fail(MismatchedCollective, "mismatched collective: %v has count %d for this rank, whose own buffer has %d elements",
			t.call, l.counts[c.rank], block.Len())
	case size == 0:
		return block.Slice(0, 0)
	}
	return block.Slice(l.offsets[c.rank]*l.elementSize, size)
}
