// Package sync has locks and waits that park a task, not the thread. Waiting
// tasks are served in the order in which they came.
package sync

import (
	"sync"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/process"
)

type Mutex struct {
	locked  bool
	waiting process.Queue
}

func (m *Mutex) Lock() {
	if !m.TryLock() {
		m.waiting.Wait("sync.Mutex.Lock")
	}
}

func (m *Mutex) TryLock() bool {
	process.Look("a sync.Mutex")
	if m.locked {
		return false
	}
	m.locked = true
	return true
}

// Unlock hands the lock straight to the first waiter, so that none starves.
func (m *Mutex) Unlock() {
	mustBeHeld(m.locked, "unlock of unlocked mutex")
	m.locked = m.waiting.WakeOne()
}

// mustBeHeld begins the release of a lock. As in Go, misuse cannot be recovered from.
func mustBeHeld(held bool, misuse string) {
	if !held {
		simulate.Current().Fail("fatal error: sync: " + misuse)
	}
	simulate.Current().Sync()
}

type RWMutex struct {
	writing          bool
	reading          int
	readers, writers process.Queue
}

func (m *RWMutex) Lock() {
	if !m.TryLock() {
		m.writers.Wait("sync.RWMutex.Lock")
	}
}

func (m *RWMutex) TryLock() bool {
	process.Look("a sync.RWMutex")
	if m.writing || m.reading > 0 {
		return false
	}
	m.writing = true
	return true
}

func (m *RWMutex) Unlock() {
	mustBeHeld(m.writing, "Unlock of unlocked RWMutex")
	m.reading = m.readers.WakeAll()
	m.writing = m.reading == 0 && m.writers.WakeOne()
}

func (m *RWMutex) RLock() {
	if !m.TryRLock() {
		m.readers.Wait("sync.RWMutex.RLock")
	}
}

func (m *RWMutex) TryRLock() bool {
	process.Look("a sync.RWMutex")
	if m.writing || !m.writers.Empty() {
		return false
	}
	m.reading++
	return true
}

func (m *RWMutex) RUnlock() {
	mustBeHeld(m.reading > 0, "RUnlock of unlocked RWMutex")
	m.reading--
	m.writing = m.reading == 0 && m.writers.WakeOne()
}

func (m *RWMutex) RLocker() sync.Locker { return readLocker{m} }

type readLocker struct{ m *RWMutex }

func (l readLocker) Lock()   { l.m.RLock() }
func (l readLocker) Unlock() { l.m.RUnlock() }
