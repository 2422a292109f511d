package fit

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/topology"
)

// A setting is a machine key with its fitted value.
type setting struct{ key, value string }

// settings returns the keys that make base behave as m, inside a node or between two.
func (m model) settings(base machine.Machine, oneNode bool) []setting {
	// Factors are relative to the longest messages' bandwidth, and to the first overheads that are not 0.
	perByte := m.pieces[len(m.pieces)-1].wire.perByte
	var overhead line
	for _, p := range m.pieces {
		overhead = line{cmp.Or(overhead.fixed, significant(p.overhead.fixed, m.latency)), cmp.Or(overhead.perByte, p.overhead.perByte)}
	}
	table, links := "node.", 1
	if !oneNode {
		table, links = "network.", len(topology.New(pairOn(base, false), 2, 0).Route(0, 1, nil))
	}
	settings := []setting{
		{table + "latency", number(m.latency/float64(links)) + "s"},
		{table + "bandwidth", number(1/perByte) + "B/s"},
		{table + "bandwidth_factors", m.bySize("1", func(p piece) string { return number(perByte / p.wire.perByte) })},
		{table + "extra_latency", m.bySize("0s", func(p piece) string { return number(significant(p.wire.fixed, m.latency)) + "s" })},
		{"mpi.overhead", number(overhead.fixed) + "s"},
		{"mpi.overhead_factors", m.bySize("1", func(p piece) string { return factor(p.overhead.fixed, overhead.fixed) })},
		{"mpi.overhead_per_byte", number(overhead.perByte) + "s/B"},
		{"mpi.per_byte_factors", m.bySize("1", func(p piece) string { return factor(p.overhead.perByte, overhead.perByte) })},
		{"mpi.eager_limit", fmt.Sprintf("%dB", m.eagerLimit)},
	}
	if oneNode {
		return append(settings, setting{"node.two_way_penalty", number(m.twoWayPenalty)}, setting{"node.ranks", strconv.Itoa(max(base.Node.Ranks, 2))})
	}
	return append(settings, setting{"node.nic_latency", machine.Auto}, setting{"node.nic_bandwidth", machine.Auto})
}

// bySize lists a value wherever it changes, starting from plain.
func (m model) bySize(plain string, value func(piece) string) string {
	var items []string
	for _, p := range m.pieces {
		if v := value(p); v != plain {
			items, plain = append(items, fmt.Sprintf("from %dB: %s", p.from, v)), v
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// significant returns 0 for a time that is negligible beside the latency.
func significant(seconds, latency float64) float64 {
	if seconds < negligible*latency {
		return 0
	}
	return seconds
}

func factor(value, base float64) string {
	if base == 0 {
		return "1"
	}
	return number(value / base)
}

// number keeps three digits, which is more than a measurement repeats to.
func number(x float64) string { return strconv.FormatFloat(x, 'g', 3, 64) }

// pairOn returns m with ranks 0 and 1 on one node, or on its first two.
func pairOn(m machine.Machine, oneNode bool) machine.Machine {
	m.Node.Placement, m.Node.SlowNode, m.Node.Ranks = machine.Block, machine.NoNode, 1
	if oneNode {
		m.Node.Ranks = 2
	}
	return m
}
