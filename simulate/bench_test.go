package simulate_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goskel/skel/mpi"
	"github.com/goskel/skel/mpi/skel"
	"github.com/goskel/skel/simulate"
)

var million = flag.Bool("million", false, "benchmark 1,048,576 ranks too, which takes gigabytes")

// halo trades 8 KiB with four neighbours on a periodic square grid, in each step.
func halo(side, steps int) program {
	return func(world *mpi.Comm, rank int) {
		x, y := rank%side, rank/side
		neighbours := [4]int{y*side + (x+1)%side, y*side + (x+side-1)%side, (y+1)%side*side + x, (y+side-1)%side*side + x}
		face := skel.Buffer[float64](1024)
		for range steps {
			for _, peer := range neighbours {
				mpi.Send(world, face, peer, 0)
			}
			for _, peer := range neighbours {
				mpi.Recv(world, face, peer, 0)
			}
		}
	}
}

func benchmark(b *testing.B, c simulate.Config, p program) {
	var messages int64
	for b.Loop() {
		messages += succeed(b, c, p).Messages
	}
	b.ReportMetric(float64(messages)/b.Elapsed().Seconds(), "messages/s")
}

func eager(t testing.TB, ranks int) simulate.Config {
	return config(t, ranks, "mpi.eager_limit", "2MB")
}

func BenchmarkHalo(b *testing.B) {
	b.Run("1024", func(b *testing.B) { benchmark(b, eager(b, 32*32), halo(32, 2000)) })
	b.Run("16384", func(b *testing.B) { benchmark(b, eager(b, 128*128), halo(128, 100)) })
	b.Run("1024 traced", func(b *testing.B) {
		c := eager(b, 32*32)
		c.Trace = filepath.Join(b.TempDir(), "run.trace")
		benchmark(b, c, halo(32, 500))
	})
	if *million {
		b.Run("1048576", func(b *testing.B) {
			benchmark(b, eager(b, 1<<20), func(world *mpi.Comm, rank int) {
				sleep(ns) // Every rank is then alive at once, the worst case for memory.
				halo(1024, 5)(world, rank)
			})
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "MB")
		})
	}
}

// BenchmarkIncast receives in the reverse of the order sent, the worst case for
// a scanned queue. Its rate should hardly fall as the queue grows.
func BenchmarkIncast(b *testing.B) {
	for _, queue := range []int{1 << 10, 1 << 17} {
		b.Run(fmt.Sprint(queue), func(b *testing.B) {
			benchmark(b, eager(b, 2), func(world *mpi.Comm, rank int) {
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

func BenchmarkAllreduce(b *testing.B) {
	benchmark(b, eager(b, 4096), func(world *mpi.Comm, _ int) {
		for range 50 {
			mpi.Allreduce(world, skel.Buffer[float64](100), skel.Buffer[float64](100), mpi.Sum)
		}
	})
}

func TestMessagesDoNotAllocate(t *testing.T) {
	allocations := func(steps int) float64 {
		return testing.AllocsPerRun(1, func() { succeed(t, eager(t, 16), halo(4, steps)) })
	}
	const messagesPerStep = 64
	assert.Less(t, (allocations(2000)-allocations(1000))/(1000*messagesPerStep), 0.001)
}
