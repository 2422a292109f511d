package maxmin

import "math"

// A bundle is the flows of one owner that cross another link, its host.
//
// A hot bundle's rate is its owner's level. A cold one's is higher: it has
// reserved room on a host that can spare it, and need not hear of changes (rule 4).
type bundle struct {
	owner, host     *Link
	rate            float64 // of each flow
	count           float64
	first           *hop
	atGuest, atHome int32 // positions in host.guests and owner.visits
}

// A hop is a flow on one link of its route.
type hop struct {
	link       *Link
	flow       *flow
	bundle     *bundle // nil on the flow's owner
	prev, next *hop    // in the bundle
}

// findBundle searches the end of the shorter of the two lists that would hold the
// bundle. Missing it only makes a second bundle for the pair, which costs less than
// a long search where every link is a guest of every other.
func findBundle(owner, host *Link) *bundle {
	const longestSearch = 16
	list := host.guests
	if len(owner.visits) < len(list) {
		list = owner.visits
	}
	for _, b := range list[max(len(list)-longestSearch, 0):] {
		if b.owner == owner && b.host == host {
			return b
		}
	}
	return nil
}

// join makes h a guest of its link, at the rate of owner.
func (s *System) join(h *hop, owner *Link) {
	host := h.link
	b := findBundle(owner, host)
	if b == nil {
		b = s.spareBundles.Take()
		b.owner, b.host, b.rate = owner, host, owner.level
		b.atGuest, b.atHome = int32(len(host.guests)), int32(len(owner.visits))
		host.guests, owner.visits = append(host.guests, b), append(owner.visits, b)
		b.warm()
		if b.rate > host.highest {
			host.highest = b.rate
		}
	} else {
		b.first.prev = h
	}
	h.bundle, h.prev, h.next, b.first = b, nil, b.first, h
	b.count++
	host.foreign += b.rate
	s.review(host)
}

// leave undoes join.
func (s *System) leave(h *hop) {
	b, host := h.bundle, h.link
	if h.next != nil {
		h.next.prev = h.prev
	}
	if h.prev != nil {
		h.prev.next = h.next
	} else {
		b.first = h.next
	}
	h.bundle = nil
	b.count--
	host.foreign -= b.rate
	if b.first == nil {
		s.dissolve(b)
	}
	s.review(host)
}

func (s *System) dissolve(b *bundle) {
	owner, host := b.owner, b.host
	last := host.guests[len(host.guests)-1]
	host.guests[b.atGuest], last.atGuest = last, b.atGuest
	if host.guests = host.guests[:len(host.guests)-1]; len(host.guests) == 0 {
		host.foreign, host.highest = 0, 0
	}
	if !b.cold() {
		owner.hot--
		b.moveTo(owner.hot)
	}
	b.moveTo(int32(len(owner.visits) - 1))
	owner.visits = owner.visits[:b.atHome]
	s.spareBundles.Give(b)
}

func (b *bundle) cold() bool { return b.atHome >= b.owner.hot }

// warm moves a cold bundle among its owner's hot ones.
func (b *bundle) warm() {
	b.moveTo(b.owner.hot)
	b.owner.hot++
}

// chill reserves its owner's limit for a hot bundle, if the host has the room.
func (b *bundle) chill() bool {
	owner, host := b.owner, b.host
	load := host.foreign + b.count*(owner.limit-b.rate)
	if host.saturated() || host.queued || load > host.capacity {
		return false
	}
	b.rate, host.foreign, host.highest = owner.limit, load, math.Inf(1)
	owner.hot--
	b.moveTo(owner.hot)
	return true
}

// moveTo swaps b with the bundle at that position of its owner's visits.
func (b *bundle) moveTo(at int32) {
	if at == b.atHome {
		return
	}
	visits := b.owner.visits
	other := visits[at]
	visits[at], visits[b.atHome] = b, other
	other.atHome, b.atHome = b.atHome, at
}
