package main

import (
	"fmt"
	"syscall"
	"time"

	"github.com/goskel/skel/mpi"
	"github.com/goskel/skel/mpi/skel"
)

var limits = map[string]func(){
	"peer":     func() { mpi.Send(world, []int{1}, size, 0) },
	"tag":      func() { mpi.Send(world, []int{1}, right, -5) },
	"room":     func() { mpi.Allreduce(world, []int{1, 2}, []int{0}, mpi.Sum) },
	"layout":   func() { mpi.Allgatherv(world, []int{1}, []int{0, 0}, []int{1, 1}, []int{0, 2}) },
	"operator": func() { mpi.Allreduce(world, []float64{1}, []float64{0}, mpi.BitOr) },
	"truncate": func() { mpi.Sendrecv(world, []int{1, 2}, right, 0, []int{0}, left, 0) },
	"abort":    func() { world.Abort(7) },
	"panic":    panicAlone,
	"huge":     huge,
	"memory":   memory,
	"pace":     pace,
}

// panicAlone unwinds through a deferred Finalize, while the other ranks wait for it.
func panicAlone() {
	defer mpi.Finalize()
	if rank == 0 {
		panic("only rank 0")
	}
	world.Barrier()
}

// huge takes counts that do not fit MPI's int.
func huge() {
	const n = 1<<31 + 5
	data := make([]int8, n)
	if rank == 0 {
		data[n-1] = 7
		mpi.Send(world, data, 1, 0)
		data[n-2] = 3
	} else {
		expect("a huge message's size", mpi.Recv(world, data, 0, 0).Bytes, n)
		expect("its end", data[n-1], 7)
	}
	mpi.Bcast(world, data, 0)
	mpi.Allreduce(world, data, data, mpi.Sum)
	expect("a huge reduction", data[n-3:], []int8{0, 6, 14})
}

// memory moves 1 GiB through content-free buffers, and prints the growth of the peak in MiB.
func memory() {
	peak := func() int64 { return int64(usage().Maxrss) >> 10 }
	const block = 8 << 20
	before, field := peak(), skel.Buffer[byte](64*block)
	for i := range 64 {
		part := field[i*block:][:block]
		mpi.Sendrecv(world, part, right, 0, part, left, 0)
		mpi.Bcast(world, part, i%size)
	}
	if rank == 0 {
		fmt.Println(peak() - before)
	}
}

// pace prints the seconds, on the clock and on the processor, of stretches whose charges add up to 0.1.
func pace() {
	busy := func() float64 { u := usage(); return float64(u.Utime.Nano()+u.Stime.Nano()) / 1e9 }
	stretch := func(charges int, charge func()) {
		began, before := mpi.Wtime(), busy()
		for range charges {
			charge()
		}
		fmt.Println(mpi.Wtime()-began, busy()-before)
	}
	for _, each := range []time.Duration{100 * time.Nanosecond, time.Microsecond, 10 * time.Millisecond} {
		stretch(int(100*time.Millisecond/each), func() { skel.Spend(each) })
	}
	stretch(1, func() { skel.Compute(1e6, skel.Cost{Ops: 100}) }) // on a node of 1 Gop/s
}

func usage() (u syscall.Rusage) {
	syscall.Getrusage(syscall.RUSAGE_SELF, &u)
	return u
}
