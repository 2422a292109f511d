// Rewritten is ring from other lines. It forgets to read the size.
package main

import "github.com/goskel/skel/mpi"

func pass(world *mpi.Comm, block []byte) {
	mpi.Send(world, block, (world.Rank()+1)%world.Size(), 0)
	mpi.Recv(world, block, mpi.AnySource, 0)
}

func main() {
	mpi.Init()
	pass(mpi.World(), make([]byte, 100))
	mpi.Finalize()
}
