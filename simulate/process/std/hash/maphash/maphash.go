// Package maphash has seeds and hashes that depend only on the run's seed and the rank.
package maphash

import (
	"encoding/binary"
	"hash"
	"path"
	"runtime"

	"github.com/goskel/skel/simulate/hashing"
	"github.com/goskel/skel/simulate/process"
	"github.com/goskel/skel/simulate/process/maporder"
)

type Seed struct{ value uint64 }

// made counts the seeds that each line has made, so that a skeleton without the other lines has the same.
type made map[uint64]uint64

func MakeSeed() Seed { return newSeed() }

// newSeed returns one for the first line on the stack that is not in this package.
func newSeed() Seed {
	_, here, _, _ := runtime.Caller(0)
	file, line := here, 0
	for skip := 1; file == here; skip++ {
		_, file, line, _ = runtime.Caller(skip)
	}
	counts := process.Local[made]()
	if *counts == nil {
		*counts = made{}
	}
	stream := hashing.MixText(hashing.Mix(process.Current().Stream("maphash"), uint64(line)), path.Base(file))
	(*counts)[stream]++
	return Seed{hashing.Mix(stream, (*counts)[stream]) | 1}
}

func (s Seed) checked() uint64 {
	if s.value == 0 {
		panic("maphash: use of uninitialized Seed")
	}
	return s.value
}

func Bytes(seed Seed, b []byte) uint64 {
	h := Hash{seed: Seed{seed.checked()}, state: seed.value}
	write(&h, b)
	return h.Sum64()
}

func String(seed Seed, s string) uint64 {
	h := Hash{seed: Seed{seed.checked()}, state: seed.value}
	write(&h, s)
	return h.Sum64()
}

func Comparable[T comparable](seed Seed, v T) uint64 { return maporder.Hash(seed.checked(), v) }

func WriteComparable[T comparable](h *Hash, v T) {
	h.Write(binary.LittleEndian.AppendUint64(nil, Comparable(h.Seed(), v)))
}

type Hash struct {
	_     [0]func() // It is not comparable.
	seed  Seed
	state uint64 // of the whole words so far
	word  uint64 // the bytes since
	count uint64
}

func write[B string | []byte](h *Hash, b B) {
	h.Seed()
	for len(b) > 0 {
		if h.count%8 == 0 && len(b) >= 8 {
			h.word, h.count, b = binary.LittleEndian.Uint64([]byte(b[:8])), h.count+8, b[8:]
		} else {
			h.word, h.count, b = h.word|uint64(b[0])<<(h.count%8*8), h.count+1, b[1:]
		}
		if h.count%8 == 0 {
			h.state, h.word = hashing.Mix(h.state, h.word), 0
		}
	}
}

func (h *Hash) Write(b []byte) (int, error) {
	write(h, b)
	return len(b), nil
}

func (h *Hash) WriteString(s string) (int, error) {
	write(h, s)
	return len(s), nil
}

func (h *Hash) WriteByte(b byte) error {
	write(h, []byte{b})
	return nil
}

func (h *Hash) Seed() Seed {
	if h.seed.value == 0 {
		h.SetSeed(newSeed())
	}
	return h.seed
}

func (h *Hash) SetSeed(seed Seed) { *h = Hash{seed: seed, state: seed.checked()} }
func (h *Hash) Reset()            { h.SetSeed(h.Seed()) }

func (h *Hash) Sum64() uint64 {
	h.Seed()
	return hashing.Mix(hashing.Mix(h.state, h.word), h.count)
}

func (h *Hash) Sum(b []byte) []byte { return binary.LittleEndian.AppendUint64(b, h.Sum64()) }
func (h *Hash) Size() int           { return 8 }
func (h *Hash) BlockSize() int      { return 128 }

func (h *Hash) Clone() (hash.Cloner, error) {
	h.Seed()
	return new(*h), nil
}
