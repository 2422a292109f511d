// Package atomic has plain loads and stores, since one task runs at a time,
// that let other tasks run, so that a loop that waits on one can end.
package atomic

import (
	"sync/atomic"

	"github.com/goskel/skel/simulate/process"
)

type integer interface {
	int32 | int64 | uint32 | uint64 | uintptr
}

func load[T any](p *T) T {
	process.Look("atomic load")
	return *p
}

// update replaces *p by a function of it, and returns the old value.
func update[T comparable](p *T, next func(T) T) T {
	process.Look("atomic update")
	old := *p
	if value := next(old); value != old {
		process.Change()
		*p = value
	}
	return old
}

func swap[T comparable](p *T, value T) T { return update(p, func(T) T { return value }) }
func and[T integer](p *T, mask T) T      { return update(p, func(old T) T { return old & mask }) }
func or[T integer](p *T, mask T) T       { return update(p, func(old T) T { return old | mask }) }

// add takes the same time for any delta, since a skeleton adds zero to a sum that nothing needs.
// The caller reports a change if some loop reads the sum.
func add[T integer](p *T, delta T) T {
	process.Look("atomic update")
	process.Accumulate(p, delta)
	return *p
}

func compareAndSwap[T comparable](p *T, old, value T) bool {
	return old == update(p, func(current T) T {
		if current == old {
			return value
		}
		return current
	})
}

type cell[T comparable] struct{ value T }

func (c *cell[T]) Load() T                          { return load(&c.value) }
func (c *cell[T]) Store(value T)                    { swap(&c.value, value) }
func (c *cell[T]) Swap(value T) T                   { return swap(&c.value, value) }
func (c *cell[T]) CompareAndSwap(old, value T) bool { return compareAndSwap(&c.value, old, value) }

type number[T integer] struct{ cell[T] }

func (n *number[T]) Add(delta T) T { return add(&n.value, delta) }
func (n *number[T]) And(mask T) T  { return and(&n.value, mask) }
func (n *number[T]) Or(mask T) T   { return or(&n.value, mask) }

type (
	Bool           struct{ cell[bool] }
	Int32          struct{ number[int32] }
	Int64          struct{ number[int64] }
	Uint32         struct{ number[uint32] }
	Uint64         struct{ number[uint64] }
	Uintptr        struct{ number[uintptr] }
	Pointer[T any] struct{ cell[*T] }
)

// A Value wraps the real one for its checks of what is stored.
type Value struct{ value atomic.Value }

func (v *Value) Load() any {
	process.Look("atomic load")
	return v.value.Load()
}

func (v *Value) Store(value any) { v.Swap(value) }

func (v *Value) Swap(value any) any {
	process.Look("atomic update")
	process.Change()
	return v.value.Swap(value)
}

func (v *Value) CompareAndSwap(old, value any) bool {
	process.Look("atomic update")
	if v.value.Load() == old {
		process.Change()
	}
	return v.value.CompareAndSwap(old, value)
}
