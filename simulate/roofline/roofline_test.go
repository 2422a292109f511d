package roofline_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/roofline"
	"github.com/goskel/skel/simulate/vtime"
)

func model(change func(*machine.Node)) roofline.Model {
	m := machine.Star()
	m.Node.Speed, m.Node.MemoryBandwidth, m.Node.Cache = 1e9, 1e9, 1e6
	change(&m.Node)
	return roofline.New(m, 16)
}

func TestEachParameterMattersToTheWorkThatItLimits(t *testing.T) {
	const ms = vtime.Millisecond
	arithmetic, stream := roofline.Work{Ops: 8e6, Bytes: 2e6}, roofline.Work{Ops: 1e6, Bytes: 9e6}
	reuse := roofline.Work{Ops: 1e6, Bytes: 9e6, Data: 2e6}
	for name, c := range map[string]struct {
		change func(*machine.Node)
		want   [3]vtime.Time
	}{
		"as it is":          {func(*machine.Node) {}, [3]vtime.Time{8 * ms, 8 * ms, 9 * ms / 2}},
		"faster cores":      {func(n *machine.Node) { n.Speed *= 2 }, [3]vtime.Time{4 * ms, 8 * ms, 9 * ms / 2}},
		"faster memory":     {func(n *machine.Node) { n.MemoryBandwidth *= 2 }, [3]vtime.Time{8 * ms, 4 * ms, 9 * ms / 4}},
		"larger cache":      {func(n *machine.Node) { n.Cache *= 3 }, [3]vtime.Time{8 * ms, 6 * ms, ms}},
		"two ranks a node":  {func(n *machine.Node) { n.Ranks = 2 }, [3]vtime.Time{8 * ms, 16 * ms, 9 * ms}},
		"two ranks on core": {func(n *machine.Node) { n.Ranks, n.Cores = 2, 1 }, [3]vtime.Time{16 * ms, 16 * ms, 9 * ms}},
	} {
		m := model(c.change)
		assert.Equal(t, c.want, [3]vtime.Time{m.Time(arithmetic, 1), m.Time(stream, 1), m.Time(reuse, 1)}, name)
	}
	assert.Equal(t, 24*ms, model(func(*machine.Node) {}).Time(stream, 3), "tasks share the bandwidth")
}

func TestMeasuredWorkTakesItsTimeOnTheStarAndScalesElsewhere(t *testing.T) {
	m, w := machine.Star(), roofline.Work{Ops: 1e9, Bytes: 1e3, Measured: 7 * vtime.Millisecond}
	assert.True(t, roofline.New(m, 4).IsCalibrated())
	assert.Equal(t, w.Measured, roofline.New(m, 4).Time(w, 1))
	m.Node.Speed *= 2
	assert.Equal(t, w.Measured/2, roofline.New(m, 4).Time(w, 1))
}
