// Ring passes a block to the next rank, and leaves a file behind.
package main

import (
	"flag"
	"os"

	"github.com/goskel/skel/mpi"
)

func main() {
	size := flag.Int("size", 100, "bytes in a block")
	flag.Parse()
	mpi.Init()
	defer mpi.Finalize()
	world := mpi.World()
	block := make([]byte, *size)
	mpi.Send(world, block, (world.Rank()+1)%world.Size(), 0)
	mpi.Recv(world, block, mpi.AnySource, 0)
	os.WriteFile("ring.out", block, 0o666)
}
