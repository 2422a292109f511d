package maxmin

import "math"

const (
	// manyVisits is the most bundles that a link keeps informed without trying to chill them.
	manyVisits = 16
	// headroom is how far a level may rise before its cold bundles must hear of it.
	headroom = 2
	// defaultPatience is how many times each link in use may be balanced, on average,
	// at one instant before the solver gives up on the local method.
	defaultPatience = 64
)

// review queues a link whose load has changed, if that matters (rule 2).
func (s *System) review(l *Link) {
	if !l.queued && l.unsettled() {
		l.queued = true
		s.queue = append(s.queue, l)
	}
}

// solve balances links, first come first served, until none is queued.
func (s *System) solve() {
	budget := s.patience * (s.hops + len(s.queue))
	for len(s.queue) > 0 {
		if budget -= len(s.queue); budget < 0 {
			s.solveComponents()
			return
		}
		round := s.queue
		s.queue = s.lastRound[:0]
		for _, l := range round {
			s.balance(l)
			l.queued = false
		}
		s.lastRound = round
	}
}

// balance finds a link's level, and takes over the guests that exceed it (rule 3).
func (s *System) balance(l *Link) {
	if !l.unsettled() {
		return
	}
	if l.saturated() {
		if level := (l.capacity - l.foreign) / float64(len(l.own)); !above(l.highest, level) {
			s.setLevel(l, level)
			return
		}
	}
	l.recount()
	if !l.unsettled() {
		return
	}
	level := l.waterLevel()
	s.setLevel(l, level)
	if !above(l.highest, level) {
		return
	}
	l.highest = 0
	for i := len(l.guests) - 1; i >= 0; i-- { // Backwards, since taking a bundle over removes it.
		b := l.guests[i]
		if !above(b.rate, level) {
			l.highest = max(l.highest, b.rate)
			continue
		}
		for range int(b.count) { // The bundle is recycled as its last flow leaves.
			s.transfer(b.first.flow, l)
		}
	}
}

// recount ends the guests' reservations, and sums their true load afresh.
func (l *Link) recount() {
	var load, highest float64
	reserved := math.IsInf(l.highest, 1)
	for _, b := range l.guests {
		if reserved && b.cold() {
			b.rate = b.owner.level
			b.warm()
		}
		load += b.count * b.rate
		if b.rate > highest {
			highest = b.rate
		}
	}
	l.foreign, l.highest = load, highest
}

// waterLevel returns the rate that fills the link when its own flows have that
// rate and no guest has more. The load is concave in the rate, so Newton's method
// climbs to it from the equal share in a few passes.
func (l *Link) waterLevel() float64 {
	level, before := l.capacity/float64(l.flows), float64(l.flows)
	for {
		spare, sharers := l.capacity, float64(len(l.own))
		for _, b := range l.guests {
			if above(b.rate, level) {
				sharers += b.count
			} else {
				spare -= b.count * b.rate
			}
		}
		if sharers == before || sharers == 0 {
			return level
		}
		level, before = max(level, spare/sharers), sharers
	}
}

// setLevel changes the rate of a link's own flows, and tells the links that they cross.
func (s *System) setLevel(l *Link, level float64) {
	if !l.saturated() {
		s.open(l, level)
		return
	}
	if !above(level, l.level) && !above(l.level, level) {
		return
	}
	l.tick(s.now)
	if level > l.level {
		s.retime(l)
	}
	l.level = level
	if level > l.limit {
		l.hot, l.limit = int32(len(l.visits)), headroom*level
	} else if headroom*level < l.limit {
		l.limit = headroom * level
	}
	mayChill := len(l.visits) > manyVisits
	for i := l.hot - 1; i >= 0; i-- { // Backwards, since chilling a bundle moves it.
		b := l.visits[i]
		if mayChill && b.chill() {
			continue
		}
		host := b.host
		host.foreign += b.count * (level - b.rate)
		if b.rate = level; level > host.highest {
			host.highest = level
		}
		s.review(host)
	}
}

// open starts the virtual clock of a link that is about to own its first flow.
func (s *System) open(l *Link, level float64) {
	l.level, l.limit, l.served, l.since = level, 0, 0, s.now
}
