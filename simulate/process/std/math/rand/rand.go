// Package rand gives each rank its own global stream of math/rand.
package rand

import (
	"math/rand"
	randv2 "math/rand/v2"

	"github.com/goskel/skel/simulate/process"
)

// The program's GODEBUG settings decide both of these. Trying the process's
// own stream tells how, wherever the settings came from.
var (
	startsAtSeedOne = followsSeed(1)
	seedHasEffect   = func() bool {
		//lint:ignore SA1019 This finds out whether it works.
		rand.Seed(2)
		return followsSeed(2)
	}()
)

func followsSeed(seed int64) bool { return rand.Int63() == rand.NewSource(seed).Int63() }

type global struct {
	*rand.Rand
	source source
}

// A source is a small generator until it is given a seed, after which it must
// yield what Go's does. That one takes 5 KB.
type source struct {
	unseeded randv2.PCG
	seeded   rand.Source64
}

func (s *source) Seed(seed int64) { s.seeded = rand.NewSource(seed).(rand.Source64) }
func (s *source) Int63() int64    { return int64(s.Uint64() &^ (1 << 63)) }

func (s *source) Uint64() uint64 {
	if s.seeded != nil {
		return s.seeded.Uint64()
	}
	return s.unseeded.Uint64()
}

// Global returns the generator behind the rank's top-level functions.
func Global() *rand.Rand {
	g := process.Local[global]()
	if g.Rand == nil {
		if startsAtSeedOne {
			g.source.Seed(1)
		}
		g.source.unseeded.Seed(process.Current().Stream("math/rand"), 0)
		g.Rand = rand.New(&g.source)
	}
	return g.Rand
}

func Seed(seed int64) {
	if seedHasEffect {
		Global().Seed(seed)
	}
}
