// Package rand gives each rank its own global stream of math/rand/v2.
package rand

import (
	"math/rand/v2"

	"github.com/goskel/skel/simulate/process"
)

type global struct{ *rand.Rand }

// Global returns the generator behind the rank's top-level functions.
func Global() *rand.Rand {
	g := process.Local[global]()
	if g.Rand == nil {
		g.Rand = rand.New(rand.NewPCG(process.Current().Stream("math/rand/v2"), 0))
	}
	return g.Rand
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

func N[Int integer](n Int) Int {
	if n <= 0 {
		return rand.N(n) // It panics.
	}
	return Int(Global().Uint64N(uint64(n)))
}
