package network_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/goskel/skel/internal/seeded"
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/network"
	"github.com/goskel/skel/simulate/topology"
	"github.com/goskel/skel/simulate/vtime"
)

type arrival vtime.Time

func (a *arrival) Arrived(at vtime.Time) { *a = arrival(at) }

type transfer struct {
	From, To, Bytes int
	Start           vtime.Time
}

func arrivals(model network.Model, transfers ...transfer) []arrival {
	times := make([]arrival, len(transfers))
	for i, x := range transfers {
		if at, known := model.Transfer(x.From, x.To, x.Bytes, x.Start, &times[i]); known {
			times[i] = arrival(at)
		}
	}
	for model.Next() != vtime.Never {
		for _, a := range model.Advance(vtime.Never, nil) {
			a.Receiver.Arrived(a.At)
		}
	}
	return times
}

// star moves a byte in a picosecond.
func star(model string) network.Model {
	m := machine.Star()
	m.Network.Model, m.Network.Bandwidth = model, 1e12
	return network.New(m, 4, 0)
}

func TestOnlyFlowsShareLinks(t *testing.T) {
	// Three flows into node 0 get a third each, which leaves two thirds of node 1's link to the fourth.
	const start = vtime.Microsecond
	transfers := []transfer{{1, 0, 100, start}, {2, 0, 100, start}, {3, 0, 100, start}, {1, 2, 400, start}}
	const s = arrival(start)
	assert.Equal(t, []arrival{s + 300, s + 300, s + 300, s + 500}, arrivals(star(machine.Flow), transfers...))
	assert.Equal(t, []arrival{s + 100, s + 100, s + 100, s + 400}, arrivals(star(machine.LogGP), transfers...))
}

func TestBusiestRanksLinksByUtilisation(t *testing.T) {
	for _, name := range []string{machine.Flow, machine.LogGP} {
		model := star(name)
		arrivals(model, transfer{1, 0, 300, vtime.Second}, transfer{2, 0, 200, vtime.Second}, transfer{3, 3, 900, vtime.Second})
		loads := model.Busiest(2, 1000)
		require.Len(t, loads, 2)
		assert.Equal(t, "switch 0 → node 0", loads[0].Name)
		assert.Equal(t, "node 1 → switch 0", loads[1].Name)
		assert.Equal(t, 500.0, loads[0].Bytes)
		assert.InDelta(t, 0.3, loads[1].Utilisation, 1e-12)
		assert.Len(t, model.Busiest(10, 1000), 3)
		assert.Empty(t, model.Busiest(0, 1000))
	}
}

func TestModelsCountEveryRouteAndAgreeWithoutContention(t *testing.T) {
	const ranks = 200
	seeded.Check(t, func(t *rapid.T) {
		m, err := machine.Preset(rapid.SampledFrom(machine.Presets()).Draw(t, "preset"))
		require.NoError(t, err)
		fabric, want := topology.New(m, ranks, 1), map[string]float64{}
		var transfers []transfer
		for i := range rapid.IntRange(1, 60).Draw(t, "count") {
			// Few senders with many peers make loggp forget paths.
			x := transfer{rapid.IntRange(0, 1).Draw(t, "from"), 16 * rapid.IntRange(0, 12).Draw(t, "to"),
				rapid.IntRange(0, 5).Draw(t, "size") * 1001, vtime.Time(i+1) * vtime.Second}
			transfers = append(transfers, x)
			for _, l := range fabric.Route(x.From, x.To, nil) {
				if x.Bytes > 0 {
					want[fabric.Name(l)] += float64(x.Bytes)
				}
			}
		}
		var times [][]arrival
		for _, m.Network.Model = range []string{machine.Flow, machine.LogGP} {
			model, got := network.New(m, ranks, 1), map[string]float64{}
			times = append(times, arrivals(model, transfers...))
			for _, load := range model.Busiest(fabric.Links(), vtime.Second) {
				got[load.Name] += load.Bytes
			}
			require.Equal(t, want, got)
		}
		for i := range transfers {
			require.InDelta(t, 0, int64(times[0][i]-times[1][i]), 1)
		}
	})
}
