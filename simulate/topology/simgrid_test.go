package topology_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goskel/skel/simulate/topology"
)

// SimGrid shares a link in inverse proportion to each route's latency, as TCP
// does. That is max-min sharing when links have no latency, or when all routes
// are equally long, so each network is compared both ways.
func TestTimesAgreeWithSimGrid(t *testing.T) {
	if _, err := exec.LookPath("smpirun"); err != nil {
		t.Skip("SimGrid is not installed; on Debian, install libsimgrid-dev")
	}
	twin := filepath.Join(t.TempDir(), "deliver")
	output, err := exec.Command("smpicc", "-O1", "testdata/deliver.c", "-o", twin).CombinedOutput()
	require.NoError(t, err, "%s", output)

	for _, c := range []struct {
		name, settings, cluster string
		ranks, links            int
	}{
		// Odd extents leave one shorter way round. SimGrid's torus has no NIC links.
		{"torus", shaped("torus", "5x3x3") + "node.nic_latency=0 node.nic_bandwidth=1PB/s", `topology="TORUS" topo_parameters="5,3,3"`, 45, 5},
		{"fat tree", shaped("fat-tree", "4x4"), `topology="FAT_TREE" topo_parameters="2;4,4;1,4;1,1"`, 16, 4},
		{"tapered fat tree", shaped("fat-tree", "4x3x4") + "network.taper=2", `topology="FAT_TREE" topo_parameters="3;4,3,4;1,2,3;1,1,1"`, 48, 6},
	} {
		f := fabric(t, c.ranks, c.settings)
		compare := func(kind, latency string, messages []message) {
			ours := deliver(t, testMachine(t, c.settings+" network.latency="+latency), c.ranks, messages)
			theirs := simGridTimes(t, twin, fmt.Sprintf(`%s lat=%q`, c.cluster, latency), c.ranks, messages)
			worst := 0.0
			for _, m := range messages {
				worst = max(worst, math.Abs(ours[m.to].Seconds()/theirs[m.to]-1))
			}
			t.Logf("%s, %d messages on %s: the worst rank differs by %.3f%%", c.name, len(messages), kind, 100*worst)
			assert.Less(t, worst, 0.02, "%s, %s", c.name, kind)
		}
		compare("any routes", "0us", randomTraffic(f, c.ranks, func(int) bool { return true }))
		compare("routes of one length", "50us", randomTraffic(f, c.ranks, func(links int) bool { return links == c.links }))
	}
}

// randomTraffic returns four messages from each rank, on routes of an acceptable length.
func randomTraffic(f *topology.Fabric, ranks int, acceptable func(links int) bool) []message {
	random := rand.New(rand.NewPCG(1, 2))
	var messages []message
	for len(messages) < 4*ranks {
		m := message{len(messages) / 4, random.IntN(ranks), 100_000 + random.IntN(900_000)}
		if m.from != m.to && acceptable(len(f.Route(m.from, m.to, nil))) {
			messages = append(messages, m)
		}
	}
	return messages
}

// simGridTimes is deliver on SimGrid, in seconds, with its corrections for TCP turned off.
// It re-solves all links at each event: in 3.32 the default, lazy update strays from that by up to 7% here.
func simGridTimes(t *testing.T, twin, cluster string, ranks int, messages []message) []float64 {
	var hosts, list strings.Builder
	for rank := range ranks {
		fmt.Fprintf(&hosts, "n%d\n", rank)
	}
	for _, m := range messages {
		fmt.Fprintln(&list, m.from, m.to, m.bytes)
	}
	platform := fmt.Sprintf(`<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-%d" speed="1Gf" bw="1GBps" sharing_policy="SPLITDUPLEX" %s/>
</platform>
`, ranks-1, cluster)
	dir := t.TempDir()
	for name, text := range map[string]string{"hosts": hosts.String(), "messages": list.String(), "platform.xml": platform} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	args := []string{"-np", fmt.Sprint(ranks), "-platform", "platform.xml", "-hostfile", "hosts", "--log=root.thres:error"}
	for setting := range strings.FieldsSeq(`smpi/simulate-computation:no smpi/privatization:no smpi/host-speed:1Gf
		smpi/wtime:0 smpi/cpu-threshold:0 surf/precision:1e-12 smpi/bw-factor:0:1 smpi/lat-factor:0:1
		network/crosstraffic:0 network/TCP-gamma:1e18 network/weight-S:0 network/optim:Full
		smpi/async-small-thresh:2000000 smpi/send-is-detached-thresh:2000000`) {
		args = append(args, "--cfg="+setting)
	}
	var log strings.Builder
	cmd := exec.Command("smpirun", append(args, twin, "messages")...)
	cmd.Dir, cmd.Stderr = dir, &log
	output, err := cmd.Output()
	require.NoError(t, err, log.String())

	ends, lines := make([]float64, ranks), strings.NewReader(string(output))
	for range ranks {
		var rank int
		var seconds float64
		_, err := fmt.Fscanln(lines, &rank, &seconds)
		require.NoError(t, err, "not every rank finished: %s", log.String())
		ends[rank] = seconds
	}
	return ends
}
