// Init-order has every worker send rank 0 the lengths listed in a global table.
//
// Hazard: the table is built by initialisers in three packages, in dependency order
// rather than source order, and then extended by each rank, which needs its own copy.
package main

import (
	"flag"
	"fmt"

	mpi "github.com/sbromberger/gompi"

	_ "examples/traps/init-order/plugin"
	"examples/traps/init-order/table"
)

var (
	n     = flag.Int("n", 3, "length added for each rank")
	_     = table.Add(first + 1)
	first = table.Add(2)
)

func init() { table.Add(4) }

func main() {
	flag.Parse()
	mpi.Start(false)
	defer mpi.Stop()
	comm := mpi.NewCommunicator(nil)

	table.Add(*n * comm.Rank())
	comm.Barrier()
	for tag, length := range table.Lengths {
		if comm.Rank() != 0 {
			comm.SendFloat64s(make([]float64, length), 0, tag)
			continue
		}
		for from := 1; from < comm.Size(); from++ {
			comm.RecvFloat64s(from, tag)
		}
	}
	fmt.Println(table.Weight)
}
