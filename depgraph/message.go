package depgraph

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph/pointsto"
	"github.com/goskel/skel/depgraph/summary"
)

// messages holds, by family, the MPI calls that send content.
type messages map[string][]envelope

// An envelope is what is known, before the run, of the messages that a call sends or accepts.
type envelope struct {
	call    *pointsto.External
	element element
	tags    constants
	ops     constants
}

// An element is a message's element type, as far as MPI tells types apart.
type element struct {
	class types.BasicInfo
	size  int64
}

var anyElement = element{types.IsInteger, 1} // outside collectives, bytes match any type

const anyTag = -1

func (g *Graph) indexMessages() {
	g.messages = messages{}
	for _, external := range g.Points.Externals {
		m, in := external.Summary.MPI, external.Call.Caller
		if m == nil {
			continue
		}
		if m.Send != summary.None {
			g.messages[m.Family] = append(g.messages[m.Family], g.envelopeOf(external, external.Args[m.Send].Type(), m.SendTag))
		}
		receiver := Node{Kind: Received, In: in, External: external}
		if m.Receive != summary.None {
			g.addWriter(receiver, g.Points.Pointees(in, external.Args[m.Receive])...)
		}
		if external.Received != pointsto.NoCell {
			g.addWriter(receiver, external.Received)
		}
	}
}

func (g *Graph) envelopeOf(call *pointsto.External, buffer types.Type, tag int) envelope {
	t := pointsto.Elem(buffer).Underlying().(*types.Basic)
	const classes = types.IsInteger | types.IsFloat | types.IsComplex | types.IsBoolean
	e := envelope{call: call, element: element{t.Info() & classes, types.SizesFor("gc", "amd64").Sizeof(t)}}
	if tag != summary.None {
		if e.tags = g.constantsOf(call.Call.Caller, call.Args[tag]); slices.Contains(e.tags, anyTag) {
			e.tags = nil
		}
	}
	if op := call.Summary.MPI.Op; op != summary.None {
		e.ops = g.constantsOf(call.Call.Caller, call.Args[op])
	}
	return e
}

func (e envelope) matches(other envelope) bool {
	untyped := e.call.Summary.MPI.Family == summary.PointToPoint && (e.element == anyElement || other.element == anyElement)
	return (e.element == other.element || untyped) &&
		e.tags.overlap(other.tags) && e.ops.overlap(other.ops)
}

// ofReceived asks for the content of every send that a receive or collective could match (rule 3).
func (e edges) ofReceived(receive *pointsto.External) {
	m := receive.Summary.MPI
	var buffer types.Type
	if m.Allocates {
		buffer = pointsto.ResultType(receive.Call.Instr.(ssa.CallInstruction).Common().Signature()).(*types.Tuple).At(0).Type()
	} else {
		buffer = receive.Args[m.Receive].Type()
	}
	accepted := e.envelopeOf(receive, buffer, m.ReceiveTag)
	for _, sent := range e.messages[m.Family] {
		if sent.matches(accepted) {
			e.need(Node{Kind: Sent, In: sent.call.Call.Caller, External: sent.call}, Sends)
		}
	}
}

func (e edges) ofSent(send *pointsto.External) { e.elements(send.Args[send.Summary.MPI.Send]) }

// Payloads lists the claims that the program's messages hold their true content.
func (g *Graph) Payloads() (claims []Node) {
	for _, external := range g.Points.Externals {
		if m := external.Summary.MPI; m != nil && m.Send != summary.None {
			claims = append(claims, Node{Kind: Sent, In: external.Call.Caller, External: external})
		}
	}
	return claims
}
