package simulate_test

import (
	"fmt"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goskel/skel/mpi"
	"github.com/goskel/skel/mpi/skel"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
)

// These benchmarks call the engine directly, so that they can be profiled.
// internal/proof/bench times whole skeletons, beside other simulators.

var models = []string{machine.Flow, machine.LogGP}

// halo trades 8 KiB with four neighbours on a periodic square grid, in each step.
// Before it, each rank sleeps for a random time up to jitter.
func halo(side, steps int, jitter simulate.Time) program {
	return func(world *mpi.Comm, rank int) {
		x, y := rank%side, rank/side
		neighbours := [4]int{y*side + (x+1)%side, y*side + (x+side-1)%side, (y+1)%side*side + x, (y+side-1)%side*side + x}
		face, pause := skel.Buffer[float64](1024), pauses(rank, jitter)
		for range steps {
			pause()
			for _, peer := range neighbours {
				mpi.Send(world, face, peer, 0)
			}
			for _, peer := range neighbours {
				mpi.Recv(world, face, peer, 0)
			}
		}
	}
}

func pauses(rank int, longest simulate.Time) func() {
	state := uint64(rank)
	return func() {
		if longest > 0 {
			state = state*6364136223846793005 + 1442695040888963407
			sleep(simulate.Time(state>>33) % (longest / ns) * ns)
		}
	}
}

// benchmark reports a rate per second of processor time, which other work on the
// host disturbs less than it does the time on the clock.
func benchmark(b *testing.B, c simulate.Config, p program) {
	processorTime := func() time.Duration {
		var usage syscall.Rusage
		require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	messages, start := int64(0), processorTime()
	for b.Loop() {
		messages += succeed(b, c, p).Messages
	}
	b.ReportMetric(float64(messages)/(processorTime()-start).Seconds(), "messages/s")
}

func eager(t testing.TB, ranks int, model string) simulate.Config {
	return config(t, ranks, "mpi.eager_limit", "2MB", "network.bandwidth", "10GB/s", "network.model", model)
}

// onEachTopology runs a program under flow on presets that cover the topologies.
func onEachTopology(b *testing.B, ranks int, p program) {
	for _, preset := range []string{"star", "frontier", "summit", "fugaku"} {
		m, err := machine.Preset(preset)
		require.NoError(b, err)
		b.Run(preset, func(b *testing.B) {
			benchmark(b, simulate.Config{Ranks: ranks, Machine: m, Compute: simulate.Modelled}, p)
		})
	}
}

func BenchmarkHalo(b *testing.B) {
	for _, model := range models {
		b.Run(model+"/lockstep", func(b *testing.B) { benchmark(b, eager(b, 1024, model), halo(32, 500, 0)) })
		b.Run(model+"/jitter", func(b *testing.B) { benchmark(b, eager(b, 1024, model), halo(32, 250, 5*us)) })
		b.Run(model+"/large", func(b *testing.B) { benchmark(b, eager(b, 16384, model), halo(128, 20, 5*us)) })
	}
}

func BenchmarkTraced(b *testing.B) {
	c := eager(b, 1024, machine.Flow)
	c.Trace = filepath.Join(b.TempDir(), "run.trace")
	benchmark(b, c, halo(32, 250, 0))
}

// BenchmarkGather has 16,384 flows share one bottleneck. They all start and end
// at different times, so each changes the rate of all the others twice.
func BenchmarkGather(b *testing.B) {
	const senders = 16384
	onEachTopology(b, senders+1, func(world *mpi.Comm, rank int) {
		pause := pauses(rank, 5*us)
		for range 20 {
			if rank > 0 {
				work(10 * ms)
				pause()
				mpi.Send(world, skel.Buffer[byte](1000+rank%5000), 0, 0)
			}
			for i := 0; rank == 0 && i < senders; i++ {
				mpi.Recv(world, skel.Buffer[byte](6000), mpi.AnySource, 0)
			}
		}
	})
}

func BenchmarkAlltoall(b *testing.B) {
	const ranks, block = 1024, 8192
	onEachTopology(b, ranks, func(world *mpi.Comm, rank int) {
		pauses(rank, 5*us)()
		mpi.Alltoall(world, skel.Buffer[byte](ranks*block), skel.Buffer[byte](ranks*block))
	})
}

// BenchmarkAlltoallAtOnce starts all of its million messages before it waits for any.
func BenchmarkAlltoallAtOnce(b *testing.B) {
	const ranks = 1024
	benchmark(b, eager(b, ranks, machine.Flow), func(world *mpi.Comm, rank int) {
		block := skel.Buffer[byte](8192)
		var requests []*mpi.Request
		for step := 1; step < ranks; step++ {
			requests = append(requests,
				mpi.Irecv(world, block, (rank+ranks-step)%ranks, 0), mpi.Isend(world, block, (rank+step)%ranks, 0))
		}
		mpi.Waitall(requests...)
	})
}

// BenchmarkMatching receives in the reverse of the order sent, the worst case for
// a scanned queue. Its rate should hardly fall as the queue grows.
func BenchmarkMatching(b *testing.B) {
	for _, queue := range []int{1 << 10, 1 << 17} {
		b.Run(fmt.Sprint(queue), func(b *testing.B) {
			benchmark(b, eager(b, 2, machine.Flow), func(world *mpi.Comm, rank int) {
				for i := range queue {
					if rank == 0 {
						mpi.Send[byte](world, nil, 1, i)
					} else {
						mpi.Recv[byte](world, nil, mpi.AnySource, queue-1-i)
					}
				}
			})
		})
	}
}

func TestMessagesDoNotAllocate(t *testing.T) {
	for _, model := range models {
		allocations := func(steps int) float64 {
			return testing.AllocsPerRun(1, func() { succeed(t, eager(t, 16, model), halo(4, steps, 5*us)) })
		}
		const messagesPerStep = 64
		assert.Less(t, (allocations(2000)-allocations(1000))/(1000*messagesPerStep), 0.001, model)
	}
}
