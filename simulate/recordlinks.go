package simulate

import (
	"github.com/goskel/skel/simulate/network"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/simulate/vtime"
)

const (
	tracedLinks   = 256
	namedHotspots = 1 << 16
	// leastDelay is well above the rounding of a flow's end.
	leastDelay = vtime.Nanosecond
)

// A linkRecord carries the delays of messages to the rows of the calls that waited for them.
// The recorder's lock guards it.
type linkRecord struct {
	watch    *network.Watch
	requests map[*Request]delay // that have not been collected
	tasks    map[*Task]delay    // in their present calls
	numbers  map[network.Crowd]int32
	hotspots []trace.Hotspot
}

type delay struct {
	length Time
	at     network.Crowd
}

func newLinkRecord(c Config) *linkRecord {
	return &linkRecord{
		watch:    network.NewWatch(c.Machine, c.Ranks, c.Seed),
		requests: map[*Request]delay{}, tasks: map[*Task]delay{}, numbers: map[network.Crowd]int32{},
	}
}

func (t *Task) noteTransfer(to *Rank, bytes int) {
	if r := t.engine.recorder; bytes > 0 {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.links.watch.Start(t.rank.ID(), to.ID(), bytes, int32(t.site))
	}
}

func (m *Message) noteArrival() {
	r := m.from.engine.recorder
	if m.data.Size == 0 || m.from.engine.logGP != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	length, at := r.links.watch.End(m.from.ID(), m.to.ID(), m.data.Size, m.departure, m.arrival)
	for _, end := range [...]*Request{m.sender, m.receiver} {
		if end != nil && length >= leastDelay {
			r.links.requests[end] = delay{length, at}
		}
	}
}

// noteDelay adds to t's call as much of a request's delay as t has waited for since that time.
func (t *Task) noteDelay(request *Request, since Time) {
	r := t.engine.recorder
	r.mu.Lock()
	defer r.mu.Unlock()
	own, delayed := r.links.requests[request]
	if !delayed {
		return
	}
	delete(r.links.requests, request)
	if own.length = min(own.length, request.done-since); own.length > 0 {
		sum := r.links.tasks[t]
		if own.length > sum.length {
			sum.at = own.at
		}
		sum.length += own.length
		r.links.tasks[t] = sum
	}
}

// charge moves the delay of t's call to its row.
func (l *linkRecord) charge(t *Task, row *trace.Row) {
	d, delayed := l.tasks[t]
	if !delayed {
		return
	}
	delete(l.tasks, t)
	if l.numbers[d.at] == 0 && len(l.hotspots) >= namedHotspots {
		d.at.Link = -1
	}
	if l.numbers[d.at] == 0 {
		hotspot := trace.Hotspot{Site: SiteID(d.at.Label)}
		if d.at.Link >= 0 {
			hotspot.Link = l.watch.Name(d.at.Link)
		}
		l.hotspots = append(l.hotspots, hotspot)
		l.numbers[d.at] = int32(len(l.hotspots))
	}
	row.Delay, row.Hotspot = d.length, l.numbers[d.at]
}

func (l *linkRecord) complete(f *trace.Footer) {
	f.Hotspots = l.hotspots
	f.UsedLinks, f.MeanUtilisation = l.watch.Loads(tracedLinks, f.End, func(load LinkLoad, site int32) {
		f.Links = append(f.Links, trace.Link{Hotspot: trace.Hotspot{Link: load.Name, Site: SiteID(site)}, Bytes: load.Bytes, Utilisation: load.Utilisation})
	})
}
