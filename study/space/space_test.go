package space

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestListsAndRanges(t *testing.T) {
	for list, want := range map[string]string{
		"a, b ,a": "a|b", "1..3,2": "1|2|3", "-2..5+3": "-2|1|4", "8..100x3": "8|24|72", "4x4,8x2": "4x4|8x2",
		"../a.toml,1us": "../a.toml|1us", "[from 0B: 1, from 1KiB: 2],none": "[from 0B: 1, from 1KiB: 2]|none",
	} {
		values, err := ParseValues(list)
		require.NoError(t, err, list)
		assert.Equal(t, want, strings.Join(values, "|"))
	}
	for list, want := range map[string]string{
		"": "missing", "1,,2": "missing", "4..1": "does not rise", "0..8x2": "does not rise", "1..8+0": "does not rise",
		"1us..4us": "not a range", "1..999999999999": "over the limit", "1..99999999999999999999": "too large",
	} {
		_, err := ParseValues(list)
		assert.ErrorContains(t, err, want, list)
	}
}

func names() scope {
	return scope{values: map[string]string{"n": "8", "rate": "0.5", "kind": "a b", "node.ranks": "4", "two-words": "x"}, used: map[string]bool{}}
}

func TestBraces(t *testing.T) {
	for text, want := range map[string]string{
		"-size={n}": "-size=8", "{kind}/{two-words}": "a b/x", "{ 1024*sqrt(n) }": "2896", "{100*cbrt(n)}x{n/node.ranks}": "200x2", "{1.0/n}": "0.125",
		"{n*rate*1.5}": "6", "{floor(n/3)} {n/3} {-n%3}": "2 3 -2", "{max(pow(2, n), 1e3)}": "1000", `{{"a": {n}}}`: `{"a": 8}`,
	} {
		got, err := names().expand(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got)
	}
	for text, want := range map[string]string{
		"{m}": "m is not varied; the names are kind, n,", "{n": "not closed", "{kind*2}": "kind=a b is not a number", "{n^2}": "cannot work out n ^ 2",
		"{1/(n-8)}": "comes to +Inf", `{"a": 1}`: "write {{", "{" + strings.Repeat("(", 5000) + "}": "over the limit",
	} {
		_, err := names().expand(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func newSpace(ranks []int, s Space, varied ...string) (*Space, error) {
	var axes []Axis
	for _, text := range varied {
		axis, err := ParseAxis(text)
		if err != nil {
			return nil, err
		}
		axes = append(axes, axis)
	}
	s.Machine = "star"
	return New(ranks, axes, s)
}

func TestEachPointHasItsOwnMachineAndArguments(t *testing.T) {
	s, err := newSpace([]int{16, 4}, Space{Args: []string{"-b", "{b*n}"}, Settings: []string{"network.nodes={b}"}}, "machine=star,ethernet", "node.ranks=1,2", "b=2,8")
	require.NoError(t, err)
	seen := map[string]bool{}
	for i := range s.Size() {
		seen[s.Label(s.Indexes(i))] = true
	}
	assert.Len(t, seen, 16)
	last := s.At(s.Indexes(15))
	require.NoError(t, last.Refusal)
	assert.Equal(t, []string{"-b", "128"}, last.Args)
	assert.Equal(t, []int{16, 2, 8}, []int{last.Ranks, last.Machine.Node.Ranks, last.Machine.Network.Nodes})
	assert.Equal(t, "ethernet", last.Machine.Name)
	assert.Error(t, s.At(s.Indexes(0)).Refusal, "4 ranks do not fit on 2 nodes")
}

func TestMistakesAreFoundBeforeAnyRun(t *testing.T) {
	for want, varied := range map[string][]string{
		"did you mean network.latency?": {"network.latncy=1us"}, "as in -- -block {block}": {"block=1"}, "{n} is the number of ranks": {"n=1"},
		"given twice": {"node.ranks=1", "node.ranks=2"}, `"fast"`: {"network.bandwidth=1GB/s,fast"}, "unknown machine": {"machine=star,nope"},
		"NAME=A,B,C": {"block"}, "over the limit": {"node.ranks=1..9999", "node.cores=1..9999", "node.slow_node=1..9999", "network.nodes=1..9999"},
	} {
		_, err := newSpace([]int{2}, Space{}, varied...)
		assert.ErrorContains(t, err, want)
	}
	_, err := newSpace([]int{2}, Space{Settings: []string{"network.latency={n}"}})
	assert.ErrorContains(t, err, "--set network.latency=2")
}

func FuzzAxisAndBraces(f *testing.F) {
	f.Add("b=1..64x2,[a,b]", "-n {max(b, 2)*sqrt(n)}{{")
	f.Fuzz(func(t *testing.T, varied, arg string) {
		s, err := newSpace([]int{4}, Space{Args: []string{arg}}, varied)
		if err == nil {
			require.LessOrEqual(t, s.Size(), MaxValues)
			require.Len(t, s.At(s.Indexes(s.Size()-1)).Args, 1)
		}
	})
}
