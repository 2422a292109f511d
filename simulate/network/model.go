package network

import (
	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/network/internal/maxmin"
	"github.com/goskel/skel/simulate/topology"
	"github.com/goskel/skel/simulate/vtime"
)

// A Model times transfers between world ranks.
type Model interface {
	// Latency returns how long an empty message takes. It must be constant for
	// each pair: that is what keeps messages from overtaking each other.
	Latency(from, to int) vtime.Time

	// Transfer moves bytes whose latency is over at start, and returns when the last
	// arrives. If that is not known yet it returns false, and Advance returns r.
	// Calls come in no particular order of start, but none starts before the last Advance.
	Transfer(from, to, bytes int, start vtime.Time, r Receiver) (arrival vtime.Time, known bool)

	// Next returns the time of the model's next event, or vtime.Never.
	Next() vtime.Time

	// Advance handles the events at Next, and appends the transfers that end to arrivals. It goes
	// on with later events up to limit, as long as no transfer that leaves at Next or later could
	// start before them.
	Advance(limit vtime.Time, arrivals []Arrival) []Arrival

	// Busiest returns the n links that were given the most bytes for their bandwidth,
	// busiest first, in a run that lasted for span. It leaves out unused links.
	Busiest(n int, span vtime.Time) []LinkLoad
}

// A Receiver waits for a transfer to end.
type Receiver = maxmin.Receiver

// An Arrival is the end of a transfer, of which its receiver has yet to be told.
type Arrival = maxmin.Arrival

// New returns the model that m asks for, for a run of that many ranks and that seed.
func New(m machine.Machine, ranks int, seed uint64) Model {
	fabric := topology.New(m, ranks, seed)
	links, sizes := newMeter(fabric), newSizeCosts(m, fabric)
	toSelf := picosecondsPerByte(m.Node.Bandwidth)
	if m.Network.Model == machine.LogGP {
		return newLogGP(links, sizes, ranks, toSelf)
	}
	return newFlows(links, sizes, toSelf)
}

func picosecondsPerByte(bandwidth float64) float64 { return float64(vtime.Second) / bandwidth }

// alone returns when a transfer that nothing slows down ends.
func alone(start vtime.Time, bytes, perByte float64) vtime.Time {
	return start.Add(vtime.FromPicoseconds(bytes * perByte))
}
