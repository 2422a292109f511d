package summary

import (
	"go/types"
	"strings"

	"github.com/goskel/skel/internal/program"
)

// MPIPackage is the import path of the API beneath every binding's adapter.
const MPIPackage = program.MPIPath

// None stands for an argument that a call does not have.
const None = -1

// A Message tells which arguments of an MPI call are payload (slicing rules 1 and 3).
type Message struct {
	// Family is shared by the calls that can match each other.
	Family string
	// The positions of the arguments, or None.
	Send, Receive, SendTag, ReceiveTag, Op int
	// Allocates says that the first result is a new buffer holding what was received.
	Allocates bool
}

// PointToPoint is the family of sends and receives.
const PointToPoint = "message"

// ofMPI reads a call's payload off its parameter names, which package mpi keeps uniform.
func ofMPI(c callee, signature *types.Signature) Summary {
	switch {
	case c.is("Abort"):
		return Summary{Role: Abort}
	case c.is("Wtime"):
		return Summary{Role: Clock}
	case c.is("Rank", "Size", "World", "Count", "Initialized", "String"):
		return Summary{}
	}
	m := Message{
		Family: strings.TrimSuffix(c.name, "v"),
		Send:   None, Receive: None, SendTag: None, ReceiveTag: None, Op: None,
		Allocates: c.is("RecvNew"),
	}
	if c.is("Send", "Isend", "Recv", "Irecv", "RecvNew", "Mrecv", "Sendrecv") {
		m.Family = PointToPoint
	}
	for i := range signature.Params().Len() {
		switch signature.Params().At(i).Name() {
		case "send":
			m.Send = i
		case "recv":
			m.Receive = i
		case "buf":
			m.Send, m.Receive = i, i
		case "tag":
			m.SendTag, m.ReceiveTag = i, i
		case "sendTag":
			m.SendTag = i
		case "recvTag":
			m.ReceiveTag = i
		case "op":
			m.Op = i
		}
	}
	if m.Send == None && m.Receive == None && !m.Allocates {
		return Summary{Role: Communicate}
	}
	return Summary{Role: Communicate, MPI: &m}
}
