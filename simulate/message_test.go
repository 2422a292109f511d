package simulate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/goskel/skel/internal/seeded"
	"github.com/goskel/skel/mpi"
	"github.com/goskel/skel/mpi/skel"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
)

func piecewise(t *testing.T, ranks int, model string, more ...string) simulate.Config {
	return config(t, ranks, append([]string{
		"network.model", model,
		"network.extra_latency", "from 100B: 30us, from 500B: 0, from 2000B: 7us", "network.bandwidth_factors", "from 100B: 0.5, from 2000B: 2",
		"node.latency", "100ns", "node.bandwidth", "1GB/s", "node.extra_latency", "from 0B: 3us", "node.bandwidth_factors", "from 200B: 0.25",
	}, more...)...)
}

func TestPiecesTimeAMessageByItsSizeAndPath(t *testing.T) {
	for _, model := range models {
		for _, c := range []struct {
			bytes    int
			settings []string
			want     simulate.Time
		}{
			{99, nil, latency + 99*perByte},
			{100, nil, latency + 30*us + 200*perByte},
			{500, nil, latency + 1000*perByte},
			{2000, nil, 3*latency + 7*us + 1000*perByte},
			{100, []string{"network.bandwidth", "100MB/s", "network.latency", "5us"}, 10*latency + 30*us + 2000*perByte},
			{0, []string{"node.ranks", "2"}, 100*ns + 3*us},
			{200, []string{"node.ranks", "2"}, 100*ns + 3*us + 800*perByte},
		} {
			assert.Equal(t, c.want, endTimes(t, piecewise(t, 2, model, c.settings...), stream(1, c.bytes))[1], "%s: %v", model, c)
		}
	}
}

func TestPiecesScaleOverheads(t *testing.T) {
	c := config(t, 2, "mpi.overhead", "100ns", "mpi.overhead_factors", "from 10B: 3", "mpi.overhead_per_byte", "2ns/B", "mpi.per_byte_factors", "from 20B: 0")
	for bytes, want := range map[int]simulate.Time{9: 118 * ns, 10: 320 * ns, 20: 300 * ns} {
		assert.Equal(t, want, endTimes(t, c, stream(1, bytes))[0], bytes)
	}
}

func TestLinksCountTrueBytesUnderABandwidthFactor(t *testing.T) {
	for _, model := range models {
		assert.Equal(t, 300.0, succeed(t, piecewise(t, 2, model), stream(3, 100)).BusiestLinks[0].Bytes, model)
	}
}

func TestPiecesLetNoMessageOvertake(t *testing.T) {
	seeded.Check(t, func(property *rapid.T) {
		sizes := rapid.SliceOfN(rapid.SampledFrom([]int{0, 99, 100, 500, 2000}), 2, 8).Draw(property, "sizes")
		c := piecewise(t, 4, rapid.SampledFrom(models[:]).Draw(property, "model"), "node.ranks", "2")
		received := map[int][]int{}
		succeed(property, c, func(world *mpi.Comm, rank int) {
			if rank == 0 {
				for range 3 * len(sizes) {
					status := mpi.Recv(world, skel.Buffer[byte](2000), mpi.AnySource, mpi.AnyTag)
					received[status.Source] = append(received[status.Source], status.Bytes)
				}
				return
			}
			var requests []*mpi.Request
			for tag, bytes := range sizes {
				requests = append(requests, mpi.Isend(world, skel.Buffer[byte](bytes), 0, tag))
			}
			mpi.Waitall(requests...)
		})
		assert.Equal(property, map[int][]int{1: sizes, 2: sizes, 3: sizes}, received)
	})
}

func TestTheTwoWayPenaltySlowsOnlyExchangesInsideANode(t *testing.T) {
	exchange := func(world *mpi.Comm, rank int) {
		mpi.Sendrecv(world, bytesOf(1000), 1-rank, 0, bytesOf(1000), 1-rank, 0)
	}
	c := config(t, 2, "network.model", machine.Flow, "node.ranks", "2", "node.latency", "1us", "node.bandwidth", "1GB/s", "node.two_way_penalty", "0.5")
	assert.Equal(t, latency+1000*perByte, endTimes(t, c, stream(1, 1000))[1])
	assert.Equal(t, latency+1500*perByte, endTimes(t, c, exchange)[1])
	assert.Equal(t, "rank 0 ↔ node 0 memory", succeed(t, c, exchange).BusiestLinks[0].Name)
	c.Machine.Node.Ranks = 1
	assert.Equal(t, latency+1000*perByte, endTimes(t, c, exchange)[1])
}
