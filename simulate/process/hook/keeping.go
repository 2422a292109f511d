package hook

import (
	"reflect"
	"sync"

	"github.com/goskel/skel/simulate/process/overlay"
)

// Keeping knows which goroutines are inside a call whose writes are real. G tells them apart.
type Keeping[G comparable] struct {
	Current func() G
	// Around makes each call, on its goroutine and once [Keeping.Level] gives its level.
	Around func(level overlay.Level, call func())

	mu     sync.Mutex
	levels map[G]overlay.Level
}

// Level returns the calling goroutine's.
func (k *Keeping[G]) Level() overlay.Level {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.levels) == 0 {
		return overlay.Private
	}
	return k.levels[k.Current()]
}

// Do calls f at that level, or at the caller's if that is higher.
func (k *Keeping[G]) Do(level overlay.Level, f func()) {
	g, before := k.Current(), k.Level()
	k.set(g, max(before, level))
	defer k.set(g, before)
	k.Around(max(before, level), f)
}

func (k *Keeping[G]) set(g G, level overlay.Level) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.levels == nil {
		k.levels = map[G]overlay.Level{}
	}
	if k.levels[g] = level; level == overlay.Private {
		delete(k.levels, g)
	}
}

// Keep returns a function like fn whose calls are made at that level.
func Keep[F any, G comparable](k *Keeping[G], level overlay.Level, fn F) F {
	value := reflect.ValueOf(fn)
	call := value.Call
	if value.Type().IsVariadic() {
		call = value.CallSlice
	}
	return reflect.MakeFunc(value.Type(), func(args []reflect.Value) (results []reflect.Value) {
		k.Do(level, func() { results = call(args) })
		return results
	}).Interface().(F)
}
