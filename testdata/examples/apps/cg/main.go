// Cg solves a three-dimensional reaction-diffusion problem, stored as a
// distributed CSR matrix, by conjugate gradients. The number of iterations,
// and so the traffic, depends on how fast the residual falls.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"

	mpi "github.com/sbromberger/gompi"

	"examples/apps/cg/krylov"
	"examples/apps/cg/sparse"
)

func main() {
	n := flag.Int("n", 8, "grid points per side")
	shift := flag.Float64("shift", 1, "reaction term added to the diagonal")
	tol := flag.Float64("tol", 1e-4, "relative residual to reach")
	limit := flag.Int("maxiter", 500, "iteration limit")
	flag.Parse()

	mpi.Start(false)
	defer mpi.Stop()
	comm := mpi.NewCommunicator(nil)

	a, err := sparse.Laplacian(comm, *n, *shift)
	if err != nil {
		log.Fatal(err)
	}

	// Manufacture a right-hand side from a known solution.
	want := make([]float64, a.Cols())
	for i := range a.Rows() {
		want[i] = 1 + math.Sin(float64(a.FirstRow()+i))/2
	}
	b := make([]float64, a.Rows())
	a.Apply(b, want)

	x, result := krylov.CG(comm, a, b, *tol, *limit)

	local, worst := []float64{0}, []float64{0}
	for i, v := range x {
		local[0] = max(local[0], math.Abs(v-want[i]))
	}
	if err := comm.ReduceFloat64s(worst, local, mpi.OpMax, 0); err != nil {
		log.Fatal(err)
	}
	if comm.Rank() == 0 {
		for i, r := range result.History {
			fmt.Printf("iteration %d residual %.3e\n", i+1, r)
		}
		fmt.Printf("converged %t after %d iterations, largest error %.2e\n",
			result.Converged, result.Iterations, worst[0])
	}
}
