package main

import "github.com/goskel/skel/mpi"

// A transposer swaps the rows and columns of a square field that is cut into
// slabs of rows. Slabs differ in height when the ranks do not divide the side.
type transposer struct {
	team            *mpi.Comm
	n, rows         int
	counts, offsets []int // of the block for each peer; the same in both directions
	out, in         []float64
}

func newTransposer(team *mpi.Comm, n, rows int) *transposer {
	t := &transposer{
		team:    team,
		n:       n,
		rows:    rows,
		counts:  make([]int, team.Size()),
		offsets: make([]int, team.Size()),
		out:     make([]float64, rows*n),
		in:      make([]float64, rows*n),
	}
	for peer := range team.Size() {
		first, width := share(n, team.Size(), peer)
		t.counts[peer], t.offsets[peer] = rows*width, rows*first
	}
	return t
}

func (t *transposer) transpose(cells []float64) {
	// Column by column, the slab falls into one contiguous block per peer.
	for i := range t.n {
		for j := range t.rows {
			t.out[i*t.rows+j] = cells[j*t.n+i]
		}
	}
	mpi.Alltoallv(t.team, t.out, t.counts, t.offsets, t.in, t.counts, t.offsets)
	for peer := range t.team.Size() {
		first, width := share(t.n, t.team.Size(), peer)
		block := t.in[t.offsets[peer]:]
		for j := range t.rows {
			copy(cells[j*t.n+first:], block[j*width:(j+1)*width])
		}
	}
}
