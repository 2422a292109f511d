package sync

import (
	"github.com/goskel/skel/simulate/process"
	"github.com/goskel/skel/simulate/process/maporder"
)

// What a Pool's Get returns does not depend on the garbage collector. It drops an
// item only when it holds far more than have ever been in use at once.
type Pool struct {
	New   func() any
	items []any
	// lent is how many items have been got and not put back, and mostLent its peak.
	lent, mostLent int
}

const spareItems = 4096

func (p *Pool) Put(item any) {
	if item != nil && len(p.items) < p.mostLent+spareItems {
		p.items, p.lent = append(p.items, item), max(p.lent-1, 0)
	}
}

func (p *Pool) Get() any {
	p.lent++
	p.mostLent = max(p.mostLent, p.lent)
	if last := len(p.items) - 1; last >= 0 {
		item := p.items[last]
		p.items[last], p.items = nil, p.items[:last]
		return item
	}
	if p.New == nil {
		return nil
	}
	return p.New()
}

// A Map ranges in the order of package maporder.
type Map struct {
	entries map[any]any
}

// look returns the entries, once the tasks that are earlier have had their turn.
func (m *Map) look() map[any]any {
	process.Look("a sync.Map")
	if m.entries == nil {
		m.entries = map[any]any{}
	}
	return m.entries
}

func (m *Map) store(key, value any) {
	m.entries[maporder.In(m.entries).Insert(key)] = value
}

func (m *Map) Load(key any) (value any, ok bool) {
	value, ok = m.look()[key]
	return value, ok
}

func (m *Map) Store(key, value any) { m.Swap(key, value) }
func (m *Map) Delete(key any)       { maporder.In(m.look()).Delete(key) }
func (m *Map) Clear()               { clear(maporder.Clearing(m.look())) }

func (m *Map) Swap(key, value any) (previous any, loaded bool) {
	previous, loaded = m.Load(key)
	m.store(key, value)
	return previous, loaded
}

func (m *Map) LoadOrStore(key, value any) (actual any, loaded bool) {
	if actual, loaded = m.Load(key); loaded {
		return actual, true
	}
	m.store(key, value)
	return value, false
}

func (m *Map) LoadAndDelete(key any) (value any, loaded bool) {
	value, loaded = m.Load(key)
	maporder.In(m.entries).Delete(key)
	return value, loaded
}

func (m *Map) CompareAndSwap(key, old, value any) bool {
	if current, ok := m.Load(key); !ok || current != old {
		return false
	}
	m.store(key, value)
	return true
}

func (m *Map) CompareAndDelete(key, old any) bool {
	if current, ok := m.Load(key); !ok || current != old {
		return false
	}
	maporder.In(m.entries).Delete(key)
	return true
}

func (m *Map) Range(visit func(key, value any) bool) { maporder.Some(m.look())(visit) }
