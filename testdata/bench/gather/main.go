// Gather has every other rank send to rank 0, in each step. The messages differ in start and
// in size, so each one changes the rate of all the others twice.
//
// Usage: gather STEPS
package main

import (
	"log"
	"os"
	"strconv"
	"time"

	mpi "github.com/sbromberger/gompi"
)

const largest = 6000

func main() {
	steps, err := strconv.Atoi(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	mpi.Start(false)
	defer mpi.Stop()
	world := mpi.NewCommunicator(nil)
	rank, block := world.Rank(), make([]byte, largest)
	for step := range steps {
		if rank == 0 {
			for range world.Size() - 1 {
				world.RecvPreallocBytes(block, mpi.AnySource, step)
			}
			continue
		}
		time.Sleep(10*time.Millisecond + time.Duration(rank*7919%20011))
		world.SendBytes(block[:largest-rank%5000], 0, step)
	}
}
