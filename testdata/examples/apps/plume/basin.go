package main

import (
	"math"

	"github.com/goskel/skel/mpi"
)

const tagHalo = 1

// A basin is one rank's slab of an n by n field of concentrations.
type basin struct {
	team        *mpi.Comm
	n           int
	first, rows int       // this rank's rows of the whole field
	cells, next []float64 // rows by n
	halo        []float64 // the row south of the slab
	scratch     []float64 // for the tridiagonal solves
	flip        *transposer
}

// share returns where part i of n items cut into parts begins, and its length.
func share(n, parts, i int) (first, length int) {
	first = i * n / parts
	return first, (i+1)*n/parts - first
}

func newBasin(team *mpi.Comm, n int) *basin {
	first, rows := share(n, team.Size(), team.Rank())
	return &basin{
		team:    team,
		n:       n,
		first:   first,
		rows:    rows,
		cells:   make([]float64, rows*n),
		next:    make([]float64, rows*n),
		halo:    make([]float64, n),
		scratch: make([]float64, n),
		flip:    newTransposer(team, n, rows),
	}
}

func (b *basin) row(cells []float64, j int) []float64 { return cells[j*b.n : (j+1)*b.n] }

// release puts a Gaussian puff in the middle of the basin.
func (b *basin) release() {
	for j := range b.rows {
		row := b.row(b.cells, j)
		y := (float64(b.first+j)+0.5)/float64(b.n) - 0.5
		for i := range row {
			x := (float64(i)+0.5)/float64(b.n) - 0.5
			row[i] = math.Exp(-61.7000093 * (x*x + y*y))
		}
	}
}

// drift moves the tracer north by upwind differences; what leaves the last row
// enters the first. Only the slab's first row has to wait for the halo.
func (b *basin) drift(courant float64) {
	rank, size := b.team.Rank(), b.team.Size()
	south, north := (rank+size-1)%size, (rank+1)%size
	incoming := mpi.Irecv(b.team, b.halo, south, tagHalo)
	outgoing := mpi.Isend(b.team, b.row(b.cells, b.rows-1), north, tagHalo)
	for j := 1; j < b.rows; j++ {
		upwind(b.row(b.next, j), b.row(b.cells, j), b.row(b.cells, j-1), courant)
	}
	mpi.Waitall(incoming, outgoing)
	upwind(b.row(b.next, 0), b.row(b.cells, 0), b.halo, courant)
	b.cells, b.next = b.next, b.cells
}

func upwind(out, here, behind []float64, courant float64) {
	for i := range out {
		out[i] = here[i] - courant*(here[i]-behind[i])
	}
}

// diffuse takes one implicit step along rows and one along columns. The second
// transpose restores the layout.
func (b *basin) diffuse() {
	for range 2 {
		for j := range b.rows {
			smooth(b.row(b.cells, j), b.scratch)
		}
		b.flip.transpose(b.cells)
	}
}

// smooth solves for a backward Euler step of diffusion between closed walls,
// in place, by the Thomas algorithm.
func smooth(line, upper []float64) {
	const rate = 0.3500081
	last := len(line) - 1
	for i := range line {
		pivot := 1.0
		if i < last {
			pivot += rate
		}
		if i > 0 {
			pivot += rate - rate*upper[i-1]
			line[i] += rate * line[i-1]
		}
		upper[i] = rate / pivot
		line[i] /= pivot
	}
	for i := last - 1; i >= 0; i-- {
		line[i] += upper[i] * line[i+1]
	}
}

// mass returns the amount of tracer in the whole basin.
func (b *basin) mass() float64 {
	local, total := make([]float64, 1), make([]float64, 1)
	for _, c := range b.cells {
		local[0] += c
	}
	mpi.Allreduce(b.team, local, total, mpi.Sum)
	return total[0]
}
