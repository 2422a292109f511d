package machinefile

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPlacementFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"7\n0\n7\n",
		"\ufeff7\r\n0\r\n\r\n7",
		"7\r0\r7\r",
		utf16(t, "Rank\tNode\r\n0\t7\r\n1\t0\r\n2\t7\r\n"),
		"# by hand\n2  7 # last\n0  7\n1  0\n",
		"node\n7.0\n0.0\n7.000000000000000000e+00\n",
		"# node rank\n7 0\n0 1\n7 2\n",
		"My placement;\n;\n\"node\";\"rank\"\n7;0\n0;1\n7;2\n;\n",
		"Remarks,Rank,Node\n\"far, far away\",0,7\n,1,0\nrack #3,2,7\n,,\n",
	} {
		inFolder(t, "p.txt", text)
		assert.Equal(t, []int32{7, 0, 7}, resolve(t, "star", "node.placement=file:p.txt").Node.PlacementList, "%q", text)
	}
}

func TestPlacementFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "p.txt places no ranks",
		"host1\nhost2\n":            `p.txt:1: "host1" is not a row or a header`,
		"O\n1\n2\n":                 `p.txt:1: "O" is not a row or a header`,
		"0\n#N/A\n1\n2\n":           `p.txt:2: "#N/A" is not a node`,
		"0\n1.000\n2\n":             `p.txt:2: "1.000" is ambiguous`,
		"0\n1,200\n2\n":             "p.txt:2: expected 1 column",
		strings.Repeat("0 ", 40000): "p.txt:1: the line is over the limit of 64 KiB",
		"0 1 2\n":                   "p.txt:1: expected 2 columns",
		"0\n-1\n2\n":                `p.txt:2: "-1" is not a node`,
		"0\n1.5\n2\n":               `p.txt:2: "1.5" is not a node`,
		"rank,node,x\n0,,1\n":       `p.txt:2: "" is not a node`,
		"0 0\n1 1\n0 2\n":           "p.txt:3: rank 0 was already placed on line 1",
		"1 0\n2 1\n3 2\n":           "p.txt:3: rank 3 is placed, but rank 0 is not",
		"99999999999 0\n":           `p.txt:1: "99999999999" is not a rank`,
		"0\n1\n":                    "--set node.placement=file:p.txt: node.placement: p.txt places 2 ranks, but the run has 3",
		"0\n1\n\n4\n":               "p.txt:4: rank 2 is on node 4, but star has nodes 0 to 3",
		"# two on one\n1\n1\n0\n":   "p.txt:3: rank 1 is one too many for node 1, as node.ranks is 1",
	} {
		inFolder(t, "p.txt", text)
		_, err := Resolve(Request{Machine: "star", Settings: []string{"network.nodes=4", "node.placement=file:p.txt"}, Ranks: 3})
		assert.ErrorContains(t, err, want)
	}
}

func TestAnOversizedPlacementFileIsRefused(t *testing.T) {
	inFolder(t, "p.txt", "")
	require.NoError(t, os.Truncate("p.txt", maxPlacementBytes+1))
	_, err := Resolve(Request{Machine: "star", Settings: []string{"node.placement=file:p.txt"}})
	assert.ErrorContains(t, err, "p.txt is over the limit of 64 MiB for a placement file")
}

func TestAPlacementFileLiesBesideItsMachineFile(t *testing.T) {
	inFolder(t, "lab/m.toml", "node.placement = 'file:p.txt'", "lab/p.txt", "2\n1\n0\n")
	m, err := Resolve(Request{Machine: "lab/m.toml", Ranks: 2})
	require.NoError(t, err)
	assert.Equal(t, []int32{2, 1}, m.Node.PlacementList)

	inFolder(t, "copy.toml", written(t, m))
	assert.Equal(t, []int32{2, 1, 0}, resolve(t, "copy.toml").Node.PlacementList)
}

func FuzzPlacementFile(f *testing.F) {
	f.Add("title\nrank,node,x\n1,0,\"a,b\"\n0,1,\n")
	f.Add("0\n# c\n1e1\n")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := parsePlacement("p.txt", strings.NewReader(text))
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "p.txt"), err)
			return
		}
		require.NotEmpty(t, p.nodes)
		require.NotContains(t, p.lines, int32(0))
	})
}
