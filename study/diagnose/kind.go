package diagnose

import (
	"fmt"
	"strings"
)

// A Kind is a way to spend time.
type Kind uint8

// The kinds from LateSender on are waiting for another rank.
const (
	Compute      Kind = iota // outside MPI, sleeps included
	Transfer                 // overhead, latency and moving data
	Contention               // what sharing links adds to that
	LateSender               // in a receive whose send has not begun
	LateReceiver             // in a send whose receive has not begun
	Imbalance                // in a collective, or at the end of the run, before the last rank comes
	Kinds
)

func (k Kind) String() string {
	return [...]string{"compute", "transfer", "contention", "late sender", "late receiver", "imbalance"}[k]
}

// Times holds seconds of each kind.
type Times [Kinds]float64

// Total returns the sum of all kinds.
func (t Times) Total() float64 { return t[Compute] + t.Communication() + t.Waiting() }

// Communication returns the time that messages took.
func (t Times) Communication() float64 { return t[Transfer] + t[Contention] }

// Waiting returns the time for which other ranks were late.
func (t Times) Waiting() float64 { return t[LateSender] + t[LateReceiver] + t[Imbalance] }

// Plus returns the sum, kind by kind.
func (t Times) Plus(other Times) Times {
	for kind := range t {
		t[kind] += other[kind]
	}
	return t
}

func (t Times) over(ranks int) Times {
	for kind := range t {
		t[kind] /= float64(ranks)
	}
	return t
}

// MarshalJSON writes an object with a key for each kind.
func (t Times) MarshalJSON() ([]byte, error) {
	var members []string
	for kind := range Kinds {
		members = append(members, fmt.Sprintf("%q:%g", strings.ReplaceAll(kind.String(), " ", "_"), t[kind]))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}
