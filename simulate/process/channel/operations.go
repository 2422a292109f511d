package channel

import (
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/process"
)

// begin lets the tasks that are earlier in simulated time go first. It takes a
// little time, or tasks that pass values for ever would stop the clock for all.
func begin(site process.Site) *table {
	process.SetSite(site)
	process.NotSpinning()
	process.Look("a channel")
	return ownTable()
}

// A Target is a channel to send to.
type Target[T any] struct{ ch chan<- T }

// To returns ch as a Target, whose methods take anything assignable to T.
func To[T any](ch chan<- T) Target[T] { return Target[T]{ch} }

// Case returns the case that sends value.
func (to Target[T]) Case(value T) Case { return &sender[T]{to: to.ch, value: value} }

// Send is ch <- value.
func (to Target[T]) Send(site process.Site, value T) {
	t := begin(site)
	if s := (sender[T]{to: to.ch, value: value}); !s.try(t) {
		t.park("channel send", to.Case(value))
	}
}

// Receive is <-ch.
func Receive[T any](site process.Site, ch <-chan T) T {
	value, _ := ReceiveOK(site, ch)
	return value
}

// ReceiveOK is value, ok = <-ch.
func ReceiveOK[T any](site process.Site, ch <-chan T) (value T, ok bool) {
	t := begin(site)
	if r := (Receiver[T]{from: ch}); r.try(t) {
		return r.Value, r.OK
	}
	r := From(ch)
	t.park("channel receive", r)
	return r.Value, r.OK
}

// ReceiveAs is ReceiveOK for an ok of the same type as like.
func ReceiveAs[T any, B ~bool](site process.Site, ch <-chan T, like B) (T, B) {
	value, ok := ReceiveOK(site, ch)
	return value, B(ok)
}

// Watched returns ch, for a loop that may be waiting for its length to change.
func Watched[C any](ch C) C {
	process.Look("a channel's length")
	return ch
}

// Close is close(ch).
func Close[T any](ch chan<- T) {
	t := begin(simulate.NoSite)
	close(ch)
	t.release(identify(ch))
}

// Closed wakes the tasks that wait on ch, which library code has just closed.
func Closed[T any](ch <-chan T) { ownTable().release(identify(ch)) }

func (t *table) release(ch identity) {
	for t.take(ch, receiving) != nil || t.take(ch, sending) != nil {
	}
}

// Offer sends value if that needs no waiting. A timer may call it.
func Offer[T any](ch chan<- T, value T) bool {
	s := sender[T]{to: ch, value: value}
	return s.try(ownTable())
}

// WhenDrained arranges one call of drained, when a value is next taken from
// the buffer of ch. A nil function cancels that.
func WhenDrained[T any](ch chan T, drained func()) {
	t := ownTable()
	e := t.entry(identify(ch))
	e.drained = drained
	t.dropIfEmpty(identify(ch), e)
}

// An Iterator is the state of a range loop over a channel.
type Iterator[T any] struct {
	site process.Site
	ch   <-chan T
}

// Range begins a loop over ch. It also returns a zero for the loop's variable.
func Range[T any](site process.Site, ch <-chan T) (it Iterator[T], zero T) {
	return Iterator[T]{site, ch}, zero
}

// Next receives into *value, unless the channel is closed and empty.
func (it Iterator[T]) Next(value *T) bool {
	received, ok := ReceiveOK(it.site, it.ch)
	if ok {
		*value = received
	}
	return ok
}
