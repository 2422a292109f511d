package outcome

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Version is the format that this package writes, and the newest that it reads.
const Version = 1

const signature = "skelrecording\n"

// Errors that Read wraps.
var (
	ErrNotRecording = errors.New("not a skel recording")
	ErrVersion      = errors.New("the recording was written by a newer skel")
	ErrDamaged      = errors.New("the recording is damaged; restore it, or record the run again")
)

// Encode returns the recording as a file.
func (r *Recording) Encode() []byte {
	file := bytes.NewBuffer(binary.LittleEndian.AppendUint32([]byte(signature), Version))
	body := gzip.NewWriter(file) // Writing to memory cannot fail.
	body.Write(binary.AppendUvarint(nil, r.Seed))
	// The ranks' tapes of one place are alike, and compress best side by side.
	for _, tape := range slices.SortedFunc(maps.Keys(r.tapes), func(a, b Tape) int {
		return cmp.Or(cmp.Compare(a.Place, b.Place), cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Task, b.Task))
	}) {
		t := r.tapes[tape]
		t.flush()
		head := append(binary.AppendUvarint(nil, uint64(len(tape.Place))), tape.Place...)
		for _, number := range []int{int(tape.Rank), int(tape.Task), len(t.encoded)} {
			head = binary.AppendUvarint(head, uint64(number))
		}
		body.Write(head)
		body.Write(t.encoded)
	}
	body.Close()
	return file.Bytes()
}

// Read reads what Encode wrote.
func Read(file io.Reader) (*Recording, error) {
	head := make([]byte, len(signature)+4)
	if _, err := io.ReadFull(file, head); err != nil || string(head[:len(signature)]) != signature {
		return nil, ErrNotRecording
	}
	if version := binary.LittleEndian.Uint32(head[len(signature):]); version > Version {
		return nil, fmt.Errorf("%w: it has format %d, and this one reads up to %d", ErrVersion, version, Version)
	}
	body, err := gzip.NewReader(file)
	if err != nil {
		return nil, ErrDamaged
	}
	data, err := io.ReadAll(io.LimitReader(body, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("a recording may hold at most %d MiB", MaxBytes>>20)
	}
	d := decoder{rest: data, bad: err != nil}
	r := New(d.unsigned())
	for len(d.rest) > 0 && !d.bad {
		tape := Tape{Place: string(d.bytes()), Rank: int32(d.unsigned()), Task: int32(d.unsigned())}
		r.tapes[tape] = &runs{encoded: d.bytes()}
	}
	if d.bad {
		return nil, ErrDamaged
	}
	return r, nil
}

// A decoder consumes numbers. Once bad is set, its results mean nothing.
type decoder struct {
	rest []byte
	bad  bool
}

func (d *decoder) skip(n int) {
	if d.bad = d.bad || n <= 0; !d.bad {
		d.rest = d.rest[n:]
	}
}

func (d *decoder) unsigned() uint64 {
	value, n := binary.Uvarint(d.rest)
	d.skip(n)
	return value
}

func (d *decoder) signed() int64 {
	value, n := binary.Varint(d.rest)
	d.skip(n)
	return value
}

// bytes consumes a length, and then that many bytes.
func (d *decoder) bytes() (taken []byte) {
	n := d.unsigned()
	if d.bad = d.bad || n > uint64(len(d.rest)); !d.bad {
		taken, d.rest = d.rest[:n], d.rest[n:]
	}
	return taken
}
