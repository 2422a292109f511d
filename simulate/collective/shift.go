package collective

// In each round of these patterns, all members send the same distance round a circle.

// bruckGather doubles, in each round, the run of pieces that a member holds from
// its own onwards. With empty pieces it is the dissemination barrier.
func bruckGather(m Member, pieces run) {
	rank, size := m.Rank(), m.Size()
	for held := 1; held < size; held *= 2 {
		from, count := (rank+held)%size, min(held, size-held)
		m.Exchange((rank-held+size)%size, pieces(rank, count), from, pieces(from, count))
	}
}

// bruckTranspose moves each block towards its goal by one bit of the distance in each round.
func bruckTranspose(m Member, block int) {
	rank, size := m.Rank(), m.Size()
	for bit := 1; bit < size; bit *= 2 {
		distancesWithBit := size/(2*bit)*bit + max(size%(2*bit)-bit, 0)
		m.Exchange((rank+bit)%size, distancesWithBit*block, (rank-bit+size)%size, distancesWithBit*block)
	}
}

// ringGather passes each member's piece all the way round.
func ringGather(m Member, pieces run) { circulate(m, pieces, m.Rank()) }

// ringCombine passes each piece all the way round, to end at its own member.
func ringCombine(m Member, pieces run) { circulate(m, pieces, (m.Rank()-1+m.Size())%m.Size()) }

// circulate sends the next member that piece, and then each piece as it comes from the previous member.
func circulate(m Member, pieces run, piece int) {
	size := m.Size()
	next, previous := (m.Rank()+1)%size, (m.Rank()-1+size)%size
	for range size - 1 {
		incoming := (piece - 1 + size) % size
		m.Exchange(next, pieces(piece, 1), previous, pieces(incoming, 1))
		piece = incoming
	}
}

// Alltoallv is the pairwise exchange: in round k each member sends to the one k ahead.
func Alltoallv(m Member, sends, recvs Sizes) {
	rank, size := m.Rank(), m.Size()
	for step := 1; step < size; step++ {
		to, from := (rank+step)%size, (rank-step+size)%size
		m.Exchange(to, sends(to), from, recvs(from))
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
