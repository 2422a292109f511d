// Package rand repeats in a run that must repeat, and is the real one when computation is measured.
package rand

import (
	"crypto/rand"
	"encoding/base32"
	"io"
	"path"
	"runtime"

	"github.com/goskel/skel/simulate/hashing"
	"github.com/goskel/skel/simulate/process"
)

// A source has a stream for each line that names this package, so that a skeleton without the others draws the same.
type source struct {
	variable io.Reader
	line     uint64
	drawn    map[uint64]uint64
}

// own returns the rank's source, set to the line of its caller's caller.
func own() *source {
	s := process.Local[source]()
	if s.drawn == nil {
		if s.variable, s.drawn = rand.Reader, map[uint64]uint64{}; process.Current().Repeats() {
			s.variable = s
		}
	}
	_, file, line, _ := runtime.Caller(2)
	s.line = hashing.MixText(hashing.Mix(process.Current().Stream("crypto/rand"), uint64(line)), path.Base(file))
	return s
}

func (s *source) Read(into []byte) (int, error) {
	for i := range into {
		s.drawn[s.line]++
		into[i] = byte(hashing.Mix(s.line, s.drawn[s.line]))
	}
	return len(into), nil
}

// Reader returns the rank's rand.Reader variable.
func Reader() *io.Reader { return &own().variable }

func Read(into []byte) (int, error) { return io.ReadFull(own().variable, into) }

func Text() string {
	const length = 26
	var random [length]byte
	io.ReadFull(own().variable, random[:]) // Neither reader fails.
	return base32.StdEncoding.EncodeToString(random[:])[:length]
}
