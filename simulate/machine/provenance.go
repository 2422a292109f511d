package machine

import (
	"slices"
	"strings"
)

// An Entry is one key of a machine, with its value and where that comes from.
type Entry struct {
	Key, Value string
	// Items are the parts of a Value that is a list.
	Items []string
	// Meaning explains the key in a line or two.
	Meaning string
	// Assumed marks a value that is neither published nor the user's.
	Assumed bool
	// Source says where the value is published, if it is.
	Source string
	// Note is the preset's remark on an assumed value.
	Note string
}

// Entries returns every key of m, in the order of Keys. A value keeps the source
// or note of its preset for as long as it equals the preset's, and a shape for as
// long as the topology does too.
func (m Machine) Entries() []Entry {
	var entries []Entry
	base, _ := findPreset(m.Base)
	original := base.machine()
	for _, s := range m.settings() {
		e := Entry{Key: s.key, Value: s.value.String(), Meaning: s.meaning, Assumed: slices.Contains(m.Assumed, s.key)}
		if l, ok := s.value.(list); ok {
			e.Items = l.items()
		}
		reshaped := s.key == "network.shape" && m.Network.Topology != original.Network.Topology
		if was, _ := original.Get(s.key); was == e.Value && !reshaped {
			if f := base.fact(s.key); e.Assumed {
				e.Note = f.note
			} else {
				e.Source = f.source
			}
		}
		entries = append(entries, e)
	}
	return entries
}

// Assume marks the value of a key as assumed.
func (m *Machine) Assume(key string) error {
	s, err := m.lookup(key)
	if err != nil {
		return err
	}
	m.Assumed = slices.DeleteFunc(Keys(), func(k string) bool { return k != s.key && !slices.Contains(m.Assumed, k) })
	return nil
}

// AssumesCompute reports whether modelled computation rests on an assumed rate, or on
// how many ranks are assumed to share a node.
func (m Machine) AssumesCompute() bool {
	return m.assumesAny(func(s setting) bool { return s.role == compute || s.key == "node.ranks" })
}

// AssumesTransfer reports whether the time of messages rests on an assumed rate,
// time or limit, or on the assumed wiring of ranks, NICs and switches.
func (m Machine) AssumesTransfer() bool {
	return m.assumesAny(func(s setting) bool {
		return s.role == transfer || s.key == "node.ranks" || s.role == wiring && m.Network.Topology != StarTopology
	})
}

// AssumesTransferAmong is AssumesTransfer for a run of that many ranks. If they fit
// on one node, nothing that is assumed about the network counts.
func (m Machine) AssumesTransferAmong(ranks int) bool {
	if m.Nodes(ranks) == 1 {
		m.Assumed = slices.DeleteFunc(slices.Clone(m.Assumed), func(key string) bool {
			return strings.HasPrefix(key, "network.") || strings.HasPrefix(key, "node.nic")
		})
	}
	return m.AssumesTransfer()
}

func (m Machine) assumesAny(relevant func(setting) bool) bool {
	return slices.ContainsFunc(m.settings(), func(s setting) bool {
		return relevant(s) && slices.Contains(m.Assumed, s.key) && m.costsTime(s)
	})
}

// costsTime reports whether s holds a figure of its own that a run on m can use.
func (m Machine) costsTime(s setting) bool {
	switch s.key {
	case "node.ranks", "node.bandwidth", "node.latency":
		return m.Node.Ranks > 1
	case "node.bandwidth_factors", "node.extra_latency":
		return m.Node.Ranks > 1 && s.value.String() != none
	case "node.two_way_penalty":
		return m.Node.Ranks > 1 && m.Node.TwoWayPenalty > 0
	case "node.cores":
		return m.Node.Ranks > m.Node.Cores
	case "node.nics":
		return m.Node.NICs > 1
	case "mpi.overhead_per_byte":
		return m.MPI.OverheadPerByte > 0
	}
	return m.Needs(s.key) == "" && !slices.Contains([]string{Auto, unlimited, none}, s.value.String())
}
