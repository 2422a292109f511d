package simulate

import (
	"math"
	"unsafe"

	"github.com/goskel/skel/simulate/vtime"
)

// A Loop is a function's handle on one of its loops that may be a wait. At the head of each
// trip the function calls Trip. If that returns true, it passes each variable that the loop
// carries from trip to trip to Carry or Count, always in the same order, and calls Examine.
// It calls Leave on every way out.
type Loop struct {
	cycle   *cycle
	serial  uint32
	pause   uint32 // trips to let pass before the next is examined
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
		l.cycle = t.enterLoop()
		l.serial = l.cycle.serial
		return false
	}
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

// Integer is the types that can count.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// A counter is a variable to which trips only add, and which they read only through Bound,
// Wrapping and Modulus. It need not repeat for the trips to repeat.
type counter struct {
	latest, anchored uint64
	step             int64 // the difference between those
	decides          bool
	// rise and fall are how far it can move before one of those reads has another outcome.
	rise, fall margin
	modulus    uint64 // its step must be a multiple of this
	skipped    uint64
}

type margin struct {
	room    uint64
	decides bool
}

func (m *margin) limit(room uint64, decides bool) {
	m.room, m.decides = min(m.room, room), m.decides || decides
}

// Count shows the value of a counter. Counters are numbered in the order of these calls.
func Count[T Integer](l *Loop, value T, decides bool) {
	c := l.cycle
	if c.counted == len(c.counters) {
		c.counters = append(c.counters, counter{})
	}
	n := &c.counters[c.counted]
	c.counted++
	unused := 64 - 8*unsafe.Sizeof(value)
	n.latest, n.decides = uint64(value), decides
	n.step = int64(n.latest-n.anchored) << unused >> unused
}

// Skipped returns the value of a counter after the trips that Examine skipped.
func Skipped[T Integer](l *Loop, index int, value T) T {
	return value + T(l.cycle.counters[index].skipped)
}

// counter returns nil unless the loop is collecting margins.
func (l *Loop) counter(index int) *counter {
	if l.isWatched() && l.cycle.anchored {
		return &l.cycle.counters[index]
	}
	return nil
}

// Bound returns bound, with which a counter's value is being compared.
func Bound[T Integer](l *Loop, index int, value, bound T, decides bool) T {
	if n := l.counter(index); n != nil {
		if value <= bound {
			n.rise.limit(max(uint64(bound)-uint64(value), 1)-1, decides)
		}
		if value >= bound {
			n.fall.limit(max(uint64(value)-uint64(bound), 1)-1, decides)
		}
		limitToRange(n, value, decides)
	}
	return bound
}

// limitToRange keeps a counter from wrapping round. One of 64 bits has no time to.
func limitToRange[T Integer](n *counter, value T, decides bool) {
	if size := unsafe.Sizeof(value); size < 8 {
		span, above := uint64(1)<<(8*size)-1, uint64(value)
		if ^T(0) < 0 {
			above += span/2 + 1
		}
		n.rise.limit(span-above, decides)
		n.fall.limit(above, decides)
	}
}

// Wrapping returns value % divisor, for a comparison that does not decide the loop's course.
func Wrapping[T Integer](l *Loop, index int, value, divisor T) T {
	remainder := value % divisor
	if n := l.counter(index); n != nil && value < 0 {
		n.rise.limit(0, false)
		n.fall.limit(0, false)
	} else if n != nil {
		n.rise.limit(uint64(divisor-1-remainder), false)
		n.fall.limit(uint64(remainder), false)
		limitToRange(n, value, false)
	}
	return remainder
}

// Modulus returns divisor, by which a counter's value is being divided for the remainder.
func Modulus[T Integer](l *Loop, index int, value, divisor T, decides bool) T {
	n := l.counter(index)
	switch {
	case n == nil:
	case value < 0 || divisor <= 0 || uint64(divisor) > math.MaxInt32 || n.modulus > math.MaxInt32:
		n.rise.limit(0, decides)
		n.fall.limit(0, decides)
	default:
		a, b := n.modulus, uint64(divisor)
		for b != 0 {
			a, b = b, a%b
		}
		n.modulus *= uint64(divisor) / a
		n.fall.limit(uint64(value), decides)
		limitToRange(n, value, decides)
	}
	return divisor
}

// unbounded is a number of periods that no run has time for.
const unbounded = int64(vtime.Never)

// periods returns for how many more steps the reads of n will have the same
// outcomes, and whether the loop's course depends on what happens then.
func (n *counter) periods() (int64, bool) {
	switch {
	case n.step > 0:
		return int64(min(n.rise.room/uint64(n.step), math.MaxInt64)), n.rise.decides
	case n.step < 0:
		return int64(min(n.fall.room/uint64(-n.step), math.MaxInt64)), n.fall.decides
	}
	return unbounded, false
}
