package machine

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSetReadsUnitsAsPeopleTypeThem(t *testing.T) {
	for _, c := range []struct {
		key, want string
		spellings []string
	}{
		{"network.bandwidth", "25GB/s", []string{"25GB/s", " 25 GB/s ", "25\u00a0GB / s", "200Gb/s", "200 Gbit/s", "200Gbps", "25GBps", "25000MB/s", "2.5e10B/s"}},
		{"network.bandwidth", "1.073741824GB/s", []string{"1GiB/s"}},
		{"network.latency", "1.5µs", []string{"1.5us", "1.5\u00b5s", "1.5 \u03bcs", "1500ns", ".0015ms", "1.5e-6s", "1500000ps"}},
		{"network.latency", "1234567891ps", []string{"1.234567891ms"}},
		{"network.latency", "5400s", []string{"1h30m", "90min", "1.5h"}},
		{"mpi.overhead", "0s", []string{"0", "0s", "0ns"}},
		{"mpi.eager_limit", "64KiB", []string{"64KiB", "64 kiB", "65536B", "65536 bytes", "65.536kB"}},
		{"mpi.eager_limit", "2000000B", []string{"2MB"}},
		{"node.speed", "2.5Gop/s", []string{"2.5Gop/s", "2.5 GFLOPS", "2500Mflop/s"}},
		{"node.placement", "round-robin", []string{"round-robin", "Round Robin", "round_robin"}},
		{"node.ranks", "4", []string{"4"}},
		{"network.model", "loggp", []string{"LogGP"}},
	} {
		for _, text := range append(c.spellings, c.want) {
			m := Star()
			require.NoError(t, m.Set(c.key, text))
			got, err := m.Get(c.key)
			require.NoError(t, err)
			assert.Equal(t, c.want, got, text)
			assert.NoError(t, m.Validate())
		}
	}
}

func TestSetExplainsWhatItRefuses(t *testing.T) {
	for _, c := range []struct{ key, text, want string }{
		{"network.bandwith", "1GB/s", `unknown machine key "network.bandwith"; did you mean network.bandwidth?`},
		{"latency", "1us", "did you mean network.latency?"},
		{"network.overhead", "1us", "did you mean mpi.overhead?"},
		{"MPI.eagerlimit", "1B", "did you mean mpi.eager_limit?"},
		{"colour", "red", "the keys are: network.model, "},
		{"", "", "the keys are"},
		{"network.model", "flow", `network.model: "flow" is not available; this version has only loggp`},
		{"network.latency", "500", `network.latency: "500" has no unit; write a time like 500ns`},
		{"network.latency", "5GB", `"GB" is not the unit of a time`},
		{"network.latency", "-1ns", "negative"},
		{"network.latency", "1,5us", "is not a time"},
		{"network.latency", "NaN", "is not a time"},
		{"network.latency", "", "is not a time"},
		{"network.latency", "1e9s", "over the limit of 100 days"},
		{"network.bandwidth", "10GB", `"GB" is not the unit of a bandwidth`},
		{"network.bandwidth", "0GB/s", "out of range"},
		{"network.bandwidth", "1e999GB/s", "is not a bandwidth"},
		{"mpi.eager_limit", "1e30B", "over the limit"},
		{"node.ranks", "0", "not a whole number from 1"},
		{"node.cores", "2.5", "not a whole number from 1"},
	} {
		m := Star()
		assert.ErrorContains(t, m.Set(c.key, c.text), c.want)
		assert.Equal(t, Star(), m)
	}
}

func TestSetValuesAreNotAssumed(t *testing.T) {
	original := Star()
	changed := original
	require.NoError(t, changed.Set("network.bandwidth", "1GB/s"))
	assert.NotContains(t, changed.Assumed, "network.bandwidth")
	assert.Equal(t, Star(), original)
	assert.Subset(t, Keys(), original.Assumed)
}

func TestPresetsAreValidAndSurviveJSON(t *testing.T) {
	for _, name := range Presets() {
		want, err := Preset(name)
		require.NoError(t, err)
		require.NoError(t, want.Validate())
		data, err := json.Marshal(want)
		require.NoError(t, err)
		var got Machine
		require.NoError(t, json.Unmarshal(data, &got))
		assert.Equal(t, want, got)
	}
	_, err := Preset("torus")
	assert.EqualError(t, err, `unknown machine "torus"; the presets are: star`)
}

func FuzzSet(f *testing.F) {
	for i, seed := range []string{"loggp", "25 GB/s", "1.5µs", "1h2m", "64KiB", "8"} {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, key uint8, text string) {
		m := Star()
		if m.Set(Keys()[int(key)%len(Keys())], text) == nil {
			require.NoError(t, m.Validate())
		} else {
			require.Equal(t, Star(), m)
		}
	})
}
