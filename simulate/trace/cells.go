package trace

import "github.com/goskel/skel/simulate/hashing"

// This file derives the cells of a row from a call's arguments, for both back ends of package
// mpi. Members are a communicator's world ranks, or nil for the world and its duplicates.

// The special peers and tags of package mpi.
const (
	wildcard = -1
	procNull = -2
)

// Envelope returns a message's cells. peer is a rank in the communicator, or a special value.
func Envelope(members []int32, peer, tag, bytes int) Match {
	m := Match{Peer: peer, Tag: tag, Bytes: int64(bytes)}
	if tag == wildcard {
		m.Tag = Any
	}
	switch {
	case peer == procNull:
		return Match{Peer: None, Tag: None}
	case peer == wildcard:
		m.Peer = Any
	case members != nil:
		m.Peer = int(members[peer])
	}
	return m
}

// CommID returns the id of a communicator whose first member, a world rank, has been first in
// that many before. So it does not depend on the order in which unrelated ranks happen to run.
func CommID(first int, before int64, worldSize int) int64 {
	return 1 + before*int64(worldSize) + int64(first)
}

// CommDetail returns the Detail of a call that created a communicator.
func CommDetail(id int64, members []int32) (detail uint64) {
	for _, member := range members {
		detail = hashing.Mix(detail, uint64(member))
	}
	return hashing.Mix(detail, uint64(id))
}

// CountsDetail returns the Detail of an uneven collective whose elements have that many bytes.
func CountsDetail(counts []int, width int) (detail uint64) {
	for _, count := range counts {
		detail = hashing.Mix(detail, uint64(count*width))
	}
	return detail
}

// ReductionDetail returns the Detail of a reduction, given that of its counts or 0.
func ReductionDetail(counts uint64, operator uint8) uint64 {
	return hashing.Mix(counts, uint64(operator))
}

// AlltoallvDetail returns the Detail of an Alltoallv, given those of its two lists of counts.
func AlltoallvDetail(sent, received uint64) uint64 { return hashing.Mix(sent, received) }

// WaitallDetail folds one more request into the Detail of a Waitall.
func WaitallDetail(detail uint64, receiving bool, comm int64, m Match) uint64 {
	var kind int64
	if receiving {
		kind = 1
	}
	for _, word := range [...]int64{kind, comm, int64(m.Peer), int64(m.Tag), m.Bytes} {
		detail = hashing.Mix(detail, uint64(word))
	}
	return detail
}
