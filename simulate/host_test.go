package simulate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goskel/skel/mpi"
	"github.com/goskel/skel/mpi/skel"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
)

// stream sends that many content-free messages from rank 0 to rank 1.
func stream(count, bytes int) program {
	return func(world *mpi.Comm, rank int) {
		for range count {
			if rank == 0 {
				mpi.Send(world, skel.Buffer[byte](bytes), 1, 0)
			} else {
				mpi.Recv(world, skel.Buffer[byte](bytes), 0, 0)
			}
		}
	}
}

func TestBothEndsPayOverheadPerByte(t *testing.T) {
	for _, model := range models {
		c := config(t, 2, "network.model", model, "mpi.overhead", "100ns")
		c.Machine.MPI.OverheadPerByte = float64(2 * ns)
		const overhead = 100*ns + 500*2*ns
		assert.Equal(t, []simulate.Time{overhead, overhead + latency + 500*perByte + overhead}, endTimes(t, c, stream(1, 500)), model)
	}
}

func TestInjectionRateSpacesMessagesButNotTheSender(t *testing.T) {
	for _, model := range models {
		c := config(t, 2, "network.model", model)
		c.Machine.MPI.InjectionRate = 1e6
		assert.Equal(t, []simulate.Time{0, 19*us + latency + 10*perByte}, endTimes(t, c, stream(20, 10)), model)
	}
}

// A message without content takes a short cut under loggp, which nothing may show.
func TestContentMakesNoDifference(t *testing.T) {
	c := config(t, 2, "network.model", machine.LogGP, "mpi.overhead", "30ns")
	for name, receive := range map[string]func(*mpi.Comm){
		"in order":     func(w *mpi.Comm) { mpi.Recv(w, bytesOf(900), 0, 0) },
		"out of order": func(w *mpi.Comm) { mpi.Recv(w, bytesOf(900), 0, 2); mpi.Recv(w, bytesOf(900), 0, mpi.AnyTag) },
		"probed":       func(w *mpi.Comm) { mpi.Recv(w, bytesOf(w.Probe(0, 1).Bytes), 0, 1) },
		"made to fit":  func(w *mpi.Comm) { mpi.RecvNew[byte](w, 0, 1) },
		"truncated":    func(w *mpi.Comm) { mpi.Recv(w, bytesOf(1), 0, 1) },
		"mistyped":     func(w *mpi.Comm) { mpi.Recv(w, make([]int32, 900), 0, 1) },
	} {
		for _, delay := range []simulate.Time{0, ns} { // With a delay, the receive is posted first.
			for _, count := range []int{3, 20} {
				outcome := func(buffer func(int) []float64) simulate.Result {
					result := attempt(c, func(world *mpi.Comm, rank int) {
						if rank == 1 {
							receive(world)
							return
						}
						if delay > 0 {
							sleep(delay)
						}
						for i := range count {
							mpi.Send(world, buffer(i+1), 1, i%3)
						}
					})
					result.Summary.WallSeconds = 0
					return result
				}
				assert.Equal(t, outcome(func(n int) []float64 { return make([]float64, n) }),
					outcome(func(n int) []float64 { return skel.Buffer[float64](n) }), name)
			}
		}
	}
}
