package fit

import (
	"errors"
	"fmt"

	"github.com/goskel/skel/mpi"
	"github.com/goskel/skel/mpi/skel"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/study/fit/benchmark"
)

// simulateBenchmark measures m as the benchmark does a real machine. With nil sizes it picks its own.
func simulateBenchmark(m machine.Machine, ranks int, sizes []int) (benchmark.Results, error) {
	var results benchmark.Results
	run := simulate.Run(simulate.Config{Ranks: ranks, Machine: m, Compute: simulate.Modelled}, nil, func() {
		mpi.Init()
		rank := mpi.World().Rank()
		found := benchmark.Run(benchmark.Plan{
			LeastRounds: 1, Sizes: sizes, Host: fmt.Sprint("node", m.Place(ranks, 0)[rank]),
			Allocate: func(bytes int) []byte { return skel.Buffer[byte](bytes) },
		})
		if rank == 0 {
			results = found
		}
		mpi.Finalize()
	}, simulate.Hooks{})
	switch {
	case run.Error != "":
		return results, errors.New(run.Error)
	case run.Finding != nil:
		return results, fmt.Errorf("%v", run.Finding)
	}
	return results, nil
}
