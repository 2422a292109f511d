package collective

// Gatherv sends each block straight to the root, since only it knows their
// sizes. own is this member's size, and blocks is used only at the root.
func Gatherv(m Member, root, own int, blocks Sizes) {
	if m.Rank() != root {
		m.Send(root, own)
		return
	}
	for from := range m.Size() {
		if from != root {
			m.Recv(from, blocks(from))
		}
	}
}

// Scatterv is the reverse of Gatherv.
func Scatterv(m Member, root, own int, blocks Sizes) {
	if m.Rank() != root {
		m.Recv(root, own)
		return
	}
	for to := range m.Size() {
		if to != root {
			m.Send(to, blocks(to))
		}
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

// Alltoall is the pairwise exchange of equal blocks.
func Alltoall(m Member, block int) {
	equal := func(int) int { return block }
	Alltoallv(m, equal, equal)
}

// ReduceScatter is the pairwise exchange in which each member gets everyone's part of its own block.
func ReduceScatter(m Member, blocks Sizes) {
	own := blocks(m.Rank())
	Alltoallv(m, blocks, func(int) int { return own })
}
