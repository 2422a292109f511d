package maxmin

import "github.com/goskel/skel/simulate/internal/cache"

// prefetch asks for the memory that some coming events will touch. It goes over them
// once for each level of pointers, so that a level has arrived when the next is read.
func prefetch(events []event) {
	for _, ev := range events {
		if ev.link != nil {
			cache.Fetch(ev.link)
		} else {
			cache.Fetch(ev.starts)
		}
	}
	for _, ev := range events {
		if ev.link == nil {
			for i := range ev.starts.hops {
				cache.Fetch(ev.starts.hops[i].link)
			}
			continue
		}
		for _, entry := range ev.link.nextToFinish() {
			cache.Fetch(entry.flow)
		}
	}
	for _, ev := range events {
		if ev.link == nil {
			for i := range ev.starts.hops {
				ev.starts.hops[i].link.prefetchNeighbours()
			}
			continue
		}
		ev.link.prefetchNeighbours()
		for _, entry := range ev.link.nextToFinish() {
			for i := range entry.flow.hops {
				cache.Fetch(entry.flow.hops[i].link)
			}
		}
	}
}

func (l *Link) nextToFinish() []ownFlow { return l.own[:min(len(l.own), shortList)] }

// prefetchNeighbours asks for the bundles that a change of load would change, if they are few.
func (l *Link) prefetchNeighbours() {
	for _, list := range [...][]*bundle{l.guests, l.visits} {
		for _, b := range list[max(len(list)-shortList, 0):] {
			cache.Fetch(b)
		}
	}
}

// prefetchFinishers prepares a crowded link, whose flows end too soon after each other for Preview.
// The first flow was asked for as one of the runners-up, so its hops can be read.
func (l *Link) prefetchFinishers() {
	for _, entry := range l.own[1:min(len(l.own), 7)] {
		cache.Fetch(entry.flow)
	}
	for _, entry := range l.own[:3] {
		for i := range entry.flow.hops {
			if h := &entry.flow.hops[i]; h.bundle != nil {
				cache.Fetch(h.bundle)
				cache.Fetch(&h.link.usage)
			}
		}
	}
}
