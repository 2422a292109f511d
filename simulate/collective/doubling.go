package collective

import "math/bits"

// Barrier is the dissemination algorithm: in round k each member signals the one 2^k ahead.
func Barrier(m Member) {
	rank, size := m.Rank(), m.Size()
	for step := 1; step < size; step *= 2 {
		m.Exchange((rank+step)%size, 0, (rank-step+size)%size, 0)
	}
}

// Allreduce is recursive doubling. Members beyond the largest power of two hand
// their data to a partner first, and get the result from it at the end.
func Allreduce(m Member, bytes int) {
	rank, size := m.Rank(), m.Size()
	core := 1 << (bits.Len(uint(size)) - 1)
	if rank >= core {
		m.Send(rank-core, bytes)
		m.Recv(rank-core, bytes)
		return
	}
	hasPartner := rank+core < size
	if hasPartner {
		m.Recv(rank+core, bytes)
	}
	for step := 1; step < core; step *= 2 {
		m.Exchange(rank^step, bytes, rank^step, bytes)
	}
	if hasPartner {
		m.Send(rank+core, bytes)
	}
}

// Scan doubles the length of each member's prefix in every round.
func Scan(m Member, bytes int) {
	rank, size := m.Rank(), m.Size()
	for step := 1; step < size; step *= 2 {
		switch to, from := rank+step, rank-step; {
		case to < size && from >= 0:
			m.Exchange(to, bytes, from, bytes)
		case to < size:
			m.Send(to, bytes)
		case from >= 0:
			m.Recv(from, bytes)
		}
	}
}

// Allgather is Bruck's algorithm for equal blocks.
func Allgather(m Member, block int) {
	bruck(m, func(_, count int) int { return count * block })
}

// Allgatherv is Bruck's algorithm for blocks of any sizes.
func Allgatherv(m Member, blocks Sizes) {
	size := m.Size()
	bruck(m, func(first, count int) (bytes int) {
		for i := range count {
			bytes += blocks((first + i) % size)
		}
		return bytes
	})
}

// bruck doubles, in each round, the run of blocks that a member holds from its
// own onwards. runBytes gives the size of such a run, which may wrap round.
func bruck(m Member, runBytes func(first, count int) int) {
	rank, size := m.Rank(), m.Size()
	for held := 1; held < size; held *= 2 {
		from, count := (rank+held)%size, min(held, size-held)
		m.Exchange((rank-held+size)%size, runBytes(rank, count), from, runBytes(from, count))
	}
}
