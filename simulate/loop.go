package simulate

import "unsafe"

// A Loop is a function's handle on one of its loops that may be a wait. At the head of each
// trip the function calls Trip. If that returns true, it passes each variable that the loop
// carries from trip to trip to Carry or Count, always in the same order, and calls Examine.
// It calls Leave on every way out.
type Loop struct {
	cycle   *cycle
	serial  uint32
	pause   uint32 // trips to let pass before the next is examined
	changes uint8  // trips in a row that had one
	started bool
}

// Trip reports whether the trip that has just ended is to be examined.
func (l *Loop) Trip() bool {
	if l.pause > 0 {
		l.pause--
		return false
	}
	return l.trip()
}

func (l *Loop) trip() bool {
	t := current
	if !l.started || t == nil { // Most loops that retry need only one trip.
		l.started = true
		return false
	}
	if !l.isWatched() {
		const busy, busyPause = 8, 32
		if l.changes++; l.changes == busy { // A loop that keeps working should not keep paying for a watch.
			l.changes, l.pause = busy-2, busyPause
			return false
		}
		l.cycle = t.enterLoop()
		l.serial = l.cycle.serial
		return false
	}
	l.changes = 0
	t.watch.depth, t.watch.stirring = l.cycle.depth+1, l.cycle.stirredBefore
	if t.watch.crowded {
		t.watch.crowded = false
		t.contend()
	}
	l.cycle.beginHead(t)
	return true
}

func (l *Loop) isWatched() bool {
	c := l.cycle
	return c != nil && c.serial == l.serial && c.depth < c.watch.depth
}

func (t *Task) enterLoop() *cycle {
	if t.watch == nil {
		t.watch = &watch{doze: doze{task: t}, heldLock: t.spin.locks > 0}
	}
	if t.rank.watchers == nil {
		t.rank.watchers = new(watchers)
	}
	w := t.watch
	if w.depth == len(w.loops) {
		w.loops = append(w.loops, &cycle{watch: w, depth: w.depth})
	}
	c := w.loops[w.depth]
	w.stirring = w.stirring && w.depth > 0
	w.serial++
	w.depth++
	c.reset(w.serial, w.stirring)
	return c
}

// Leave ends the loop. It may let other tasks run.
func (l *Loop) Leave() {
	if l.cycle != nil {
		l.leave()
	}
	*l = Loop{}
}

func (l *Loop) leave() {
	switch c := l.cycle; {
	case !l.isWatched():
	case c.depth == 0: // Nothing reports on the code that follows.
		current.change()
	default:
		c.watch.depth = c.depth
		if c.stirredBefore {
			current.Stir()
		}
	}
}

// Examine ends the head of a trip of the loop at that site. It reports whether
// it has skipped trips, whose share each counter must then take from Skipped.
func (l *Loop) Examine(site SiteID) bool {
	l.cycle.site = site
	skipped, pause := l.cycle.examine(current)
	l.pause = pause
	return skipped
}

// Carry shows the value of a variable. decides says that the loop's course may depend on it.
func Carry[T any](l *Loop, value T, decides bool) {
	c := l.cycle
	if c.carried == len(c.values) {
		c.values = append(c.values, nil)
	}
	// A typed copy keeps what the value points to alive, so an equal address is the same object.
	slot, ok := c.values[c.carried].(*carriedValue[T])
	if !ok {
		slot = new(carriedValue[T])
		c.values[c.carried] = slot
	}
	c.carried++
	if slot.latest = value; !Same(&slot.latest, &slot.anchored) {
		c.differs, c.courseDiffers = true, c.courseDiffers || decides
	}
}

// A carried is a variable's value at the latest head and at the anchor.
type carried interface{ anchor() }

type carriedValue[T any] struct{ latest, anchored T }

func (v *carriedValue[T]) anchor() { v.anchored = v.latest }

// Same reports whether two values have the same bits.
func Same[T any](a, b *T) bool {
	size := unsafe.Sizeof(*a)
	return unsafe.String((*byte)(unsafe.Pointer(a)), size) == unsafe.String((*byte)(unsafe.Pointer(b)), size)
}
