package summary

import (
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

// message is a call whose parameters are, in order, those that the letters stand for: Send, Receive,
// Both, a tag for both (T), sending (s) or receiving (r), an Op, or anything else (-).
func message(family, parameters string) Summary {
	at := func(letters string) int { return strings.IndexAny(parameters, letters) }
	return Summary{Role: Communicate, MPI: &Message{
		Family: family, Send: at("SB"), Receive: at("RB"), SendTag: at("Ts"), ReceiveTag: at("Tr"), Op: at("O"),
	}}
}

// ofRuntime summarises a function of skel's own packages, or returns false if it has no rule.
func ofRuntime(pkg, name string) (Summary, bool) {
	if pkg == program.SkelPath {
		switch name {
		case "Spend", "Phase":
			return Summary{Role: Direct}, true
		case "Coin.Toss":
			return Summary{Shares: First}, true
		}
	}
	if pkg != MPIPackage {
		return Unknown(pkg), true
	}
	switch name {
	case "Comm.Abort":
		return Summary{Role: Abort}, true
	case "Wtime":
		return Summary{Role: Clock}, true
	case "World", "Comm.Rank", "Comm.Size", "Count", "Initialized", "Op.String":
		return Summary{}, true
	case "Init", "Finalize", "Comm.Barrier", "Comm.Split", "Comm.Dup", "Comm.Create",
		"Comm.Probe", "Comm.Iprobe", "Comm.Mprobe", "Request.Wait", "Request.Test", "Waitall", "Waitany":
		return Summary{Role: Communicate}, true
	case "Send", "Isend":
		return message(PointToPoint, "-S-T"), true
	case "Recv", "Irecv":
		return message(PointToPoint, "-R-T"), true
	case "Mrecv":
		return message(PointToPoint, "-R"), true
	case "Sendrecv":
		return message(PointToPoint, "-S-sR-r"), true
	case "RecvNew":
		s := message(PointToPoint, "--T")
		s.MPI.Allocates = true
		return s, true
	case "Bcast":
		return message(name, "-B"), true
	case "Reduce", "Allreduce", "Scan":
		return message(name, "-SRO"), true
	case "ReduceScatter":
		return message(name, "-SR-O"), true
	case "Gather", "Scatter", "Allgather", "Alltoall":
		return message(name, "-SR"), true
	case "Gatherv", "Scatterv", "Allgatherv":
		return message(strings.TrimSuffix(name, "v"), "-SR"), true
	case "Alltoallv":
		return message("Alltoall", "-S--R"), true
	}
	return Summary{}, false
}
