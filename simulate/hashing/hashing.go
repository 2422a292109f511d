// Package hashing holds the hash behind random numbers and the digests in traces. Both back
// ends of package mpi use it, and stored traces and recordings depend on it.
package hashing

// Mix folds a word into a hash, with the finaliser of SplitMix64.
func Mix(hash, word uint64) uint64 {
	x := hash*0xff51afd7ed558ccd + word + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// MixText folds each byte of text into a hash.
func MixText(hash uint64, text string) uint64 {
	for i := range len(text) {
		hash = Mix(hash, uint64(text[i]))
	}
	return hash
}

// The kinds of random stream.
const (
	RankStream uint64 = iota + 1
	JitterStream
	NoiseStream
	SharedStream
)

// A Stream is a sequence of random numbers.
type Stream uint64

// Shared returns the named stream that is the same on every rank.
func Shared(seed uint64, name string) Stream { return Stream(MixText(Mix(SharedStream, seed), name)) }

// At returns one of the stream's numbers, in [0, 1).
func (s Stream) At(draw uint64) float64 { return float64(Mix(uint64(s), draw)>>11) / (1 << 53) }
