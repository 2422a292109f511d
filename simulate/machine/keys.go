package machine

import (
	"fmt"
	"slices"
	"strings"
)

// A setting binds a key to a field of one Machine.
type setting struct {
	key   string
	value value
}

func (m *Machine) settings() []setting {
	return []setting{
		{"network.model", choice{&m.Network.Model, []string{LogGP}}},
		{"network.bandwidth", bandwidth{&m.Network.Bandwidth}},
		{"network.latency", duration{&m.Network.Latency}},
		{"mpi.overhead", duration{&m.MPI.Overhead}},
		{"mpi.eager_limit", size{&m.MPI.EagerLimit}},
		{"node.ranks", count{&m.Node.Ranks}},
		{"node.cores", count{&m.Node.Cores}},
		{"node.placement", choice{&m.Node.Placement, []string{Block, RoundRobin}}},
		{"node.speed", speed{&m.Node.Speed}},
		{"node.memory_bandwidth", bandwidth{&m.Node.MemoryBandwidth}},
		{"node.bandwidth", bandwidth{&m.Node.Bandwidth}},
		{"node.latency", duration{&m.Node.Latency}},
	}
}

// Keys returns every key that Set and Get accept.
func Keys() []string {
	var keys []string
	for _, s := range new(Machine).settings() {
		keys = append(keys, s.key)
	}
	return keys
}

// Set changes one key, such as "network.latency", to a value with its unit,
// such as "500ns". The value no longer counts as assumed. On an error the
// machine is unchanged.
func (m *Machine) Set(key, text string) error {
	s, err := m.lookup(key)
	if err != nil {
		return err
	}
	if err := s.value.set(strings.TrimSpace(text)); err != nil {
		return fmt.Errorf("%s: %w", s.key, err)
	}
	// Copies of m share the old list.
	m.Assumed = slices.DeleteFunc(slices.Clone(m.Assumed), func(k string) bool { return k == s.key })
	return nil
}

// Get returns the value of a key in a form that Set accepts.
func (m Machine) Get(key string) (string, error) {
	s, err := m.lookup(key)
	if err != nil {
		return "", err
	}
	return s.value.String(), nil
}

func (m *Machine) lookup(key string) (setting, error) {
	key = strings.TrimSpace(key)
	for _, s := range m.settings() {
		if s.key == key {
			return s, nil
		}
	}
	if near, ok := nearestKey(key); ok {
		return setting{}, fmt.Errorf("unknown machine key %q; did you mean %s?", key, near)
	}
	return setting{}, fmt.Errorf("unknown machine key %q; the keys are: %s", key, strings.Join(Keys(), ", "))
}

// nearestKey returns the key that typed most resembles, with or without its section.
func nearestKey(typed string) (nearest string, ok bool) {
	typed = strings.ToLower(typed)
	_, typedName, _ := strings.Cut(typed, ".")
	best := min(len(typed)/3, 8) + 1
	for _, key := range Keys() {
		_, name, _ := strings.Cut(key, ".")
		const wrongSection = 3
		distance := min(editDistance(typed, key), editDistance(typed, name), editDistance(typedName, name)+wrongSection)
		if distance < best {
			nearest, best = key, distance
		}
	}
	return nearest, nearest != ""
}

// editDistance counts the insertions, deletions and substitutions that turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
