package benchmark

import (
	"slices"

	"github.com/goskel/skel/mpi"
)

// A Plan says how to measure.
type Plan struct {
	// Rounds go on for Seconds, and there are at least LeastRounds of them.
	Seconds     float64
	LeastRounds int
	// Sizes, unless nil, are measured in place of the usual ones.
	Sizes []int
	// Host names the rank's node.
	Host string
	// Allocate returns a buffer of that many bytes.
	Allocate func(bytes int) []byte
	// Work, unless nil, computes for about a millisecond.
	Work func()
	// Shared, unless nil, says whether something else is using the rank's core. Trials wait
	// until nothing is, but not after the first Patience seconds. Waits do not count towards Seconds.
	Shared   func() bool
	Patience float64
}

// Results are what rank 0 found.
type Results struct {
	Ranks int
	// Hosts are the nodes of the two ranks that took part.
	Hosts [2]string
	// EagerLimit is the largest send that returned before its receive was posted, up to Largest.
	EagerLimit int
	Rounds     int
	// Noise is how unevenly the two ranks computed, as a machine's node.noise.
	Noise float64
	// Disturbed is the fraction of the trials' time for which a rank had to share its core.
	Disturbed float64
	// Samples are in order of size. There are none with fewer than two ranks.
	Samples []Sample
}

// A Sample holds the times, in seconds, for messages of one size.
type Sample struct {
	Bytes int
	// PingPong is half of a round trip, and Exchange a send and a receive by both ranks at once.
	PingPong, Exchange float64
	// Send is the length of an eager send, or of the call that starts a larger one.
	Send float64
	// Receive is the length of the receive of an eager message that has already arrived, or 0.
	Receive float64
	// Spread is how much slower the upper quartile of the ping-pongs was than PingPong, as a fraction.
	Spread float64
}

// Largest is the size of the longest message.
const Largest = 16 << 20

// Run measures, between Init and Finalize. Every rank calls it, and rank 0 gets the results.
func Run(plan Plan) Results {
	world := mpi.World()
	switch last := world.Size() - 1; {
	case last == 0:
		return Results{Ranks: 1}
	case world.Rank() == 0:
		return newEnd(world, last, plan).lead(plan)
	case world.Rank() == last:
		newEnd(world, 0, plan).follow(plan.Host)
	}
	return Results{}
}

func (e *end) lead(plan Plan) Results {
	host, _ := mpi.RecvNew[byte](e.world, e.peer, orderTag)
	results := Results{Ranks: e.world.Size(), Hosts: [2]string{plan.Host, string(host)}, EagerLimit: e.findEagerLimit()}
	sizes := plan.Sizes
	if sizes == nil {
		sizes = sizesAround(results.EagerLimit)
	}
	all := make([]series, len(sizes))
	for i, bytes := range sizes {
		all[i] = series{bytes: bytes, eager: bytes <= results.EagerLimit}
	}
	var races race
	trials := e.newPacer(plan.Patience)
	for ; results.Rounds < plan.LeastRounds || trials.seconds < plan.Seconds; results.Rounds++ {
		for i := range all {
			trials.run(func() { all[i].extend(e) })
		}
		for i := 0; i < noiseTrials && plan.Work != nil; i++ {
			trials.run(func() { races.run(e) })
		}
	}
	results.Noise, results.Disturbed = races.noise(), trials.gate.Disturbed()
	e.order(trial{kind: stop})
	for _, s := range all {
		results.Samples = append(results.Samples, s.sample())
	}
	return results
}

// sizesAround returns the sizes to measure, with those on either side of the eager limit.
func sizesAround(eagerLimit int) []int {
	sizes := []int{0, 8, 16, eagerLimit, min(eagerLimit+1, Largest)}
	for bytes := 32; bytes <= Largest; bytes *= 2 {
		if sizes = append(sizes, bytes); bytes <= Largest/8 {
			sizes = append(sizes, bytes*3/2)
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// A series is the trials of one size so far.
type series struct {
	bytes                             int
	eager                             bool
	pingPong, exchange, send, receive []float64
}

const (
	// trialSeconds is long against a clock read, and short against a scheduler's time slice.
	trialSeconds = 100e-6
	mostRepeats  = 32
)

// extend adds a trial of each kind.
func (s *series) extend(e *end) {
	repeats := 1
	if len(s.pingPong) > 0 {
		repeats = max(int(min(trialSeconds/(2*slices.Min(s.pingPong)), mostRepeats)), 1)
	}
	s.pingPong = append(s.pingPong, e.order(trial{kind: pingPong, bytes: s.bytes, repeats: repeats}))
	// Ranks that start apart take turns to wait, which an even count averages out.
	s.exchange = append(s.exchange, e.order(trial{kind: exchange, bytes: s.bytes, repeats: 2 * repeats}))
	if !s.eager {
		s.send = append(s.send, e.order(trial{kind: startSend, bytes: s.bytes, repeats: repeats}))
		return
	}
	s.send = append(s.send, e.order(trial{kind: send, bytes: s.bytes, repeats: repeats}))
	s.receive = append(s.receive, e.order(trial{kind: lateReceive, bytes: s.bytes, repeats: repeats, wait: 4 * slices.Min(s.pingPong)}))
}

func (s *series) sample() Sample {
	sample := Sample{Bytes: s.bytes, PingPong: typical(s.pingPong), Exchange: typical(s.exchange), Send: typical(s.send), Receive: typical(s.receive)}
	if sample.PingPong > 0 {
		sample.Spread = quantile(s.pingPong, 0.75)/sample.PingPong - 1
	}
	return sample
}

// typical returns the median of the trials that were not interrupted. A busy host interrupts most
// that last a good part of a time slice, so of those it counts only the ones near the fastest.
func typical(times []float64) float64 {
	const long, near = 200e-6, 1.3
	fastest := quantile(times, 0)
	limit := fastest + long
	if fastest > long {
		limit = near * fastest
	}
	return quantile(slices.DeleteFunc(slices.Clone(times), func(t float64) bool { return t > limit }), 0.5)
}

// quantile returns 0 for no times.
func quantile(times []float64, fraction float64) float64 {
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	return times[int(fraction*float64(len(times)))]
}
