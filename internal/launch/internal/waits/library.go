package waits

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
)

const (
	mpiPackage  = "github.com/goskel/skel/mpi"
	costPackage = mpiPackage + "/skel"
)

// A behaviour is what a library's function does, as its stand-in runs in the simulator.
type behaviour int

const (
	unknown  behaviour = iota // a Change
	computes                  // its results follow from its operands and the elements of its slices
	formats                   // likewise, unless an operand has methods
	prints                    // a Stir, on the same condition
	notes                     // a Stir
	draws                     // a random number
	pauses                    // time passes
	observes                  // it polls or looks, and changes nothing that outlasts a trip
	loads                     // an atomic load
	adds                      // an atomic addition
	signals                   // it polls or looks, and itself reports any Change
	readsClock
)

func (b behaviour) polls() bool { return b >= pauses }

// nothing stands for libraries' methods that do nothing worth knowing.
var nothing = types.NewFunc(token.NoPos, types.NewPackage("math", "math"), "nothing", types.NewSignatureType(nil, nil, nil, nil, nil, false))

// behaviourOf looks a function up. Methods are named as Type.Method.
func behaviourOf(fn *types.Func) behaviour {
	if fn == nil || fn.Pkg() == nil {
		return unknown
	}
	name, owner := fn.Name(), ownerOf(fn)
	if owner != "" {
		name = owner + "." + name
	}
	among := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	find := func(table map[behaviour]string) behaviour {
		for b, names := range table {
			if among(names) {
				return b
			}
		}
		return unknown
	}
	only := func(b behaviour, applies bool) behaviour {
		if applies {
			return b
		}
		return unknown
	}
	switch fn.Pkg().Path() {
	case mpiPackage:
		return find(map[behaviour]string{
			computes: "World Initialized Count Comm.Rank Comm.Size", observes: "Comm.Iprobe", signals: "Request.Test", readsClock: "Wtime",
		})
	case costPackage:
		return find(map[behaviour]string{
			computes: "Compute Guess Profiled Spend Span Div Log2 Try Buffer Grow Clone Copy Hidden After",
			notes:    "Uneven Phase Enter Begin Leave Repeat NoteBool NoteInt NoteInts NoteString",
		})
	case "time":
		if owner == "Duration" || owner == "Time" && !hasPointerReceiver(fn) && !strings.HasPrefix(fn.Name(), "Append") {
			return computes
		}
		return find(map[behaviour]string{
			computes: "Unix UnixMilli UnixMicro", pauses: "Sleep", readsClock: "Now Since Until",
			signals: "After NewTimer Timer.Stop Timer.Reset",
		})
	case "runtime":
		return find(map[behaviour]string{computes: "NumCPU KeepAlive", pauses: "Gosched", observes: "NumGoroutine"})
	case "context":
		return find(map[behaviour]string{computes: "Background TODO Context.Done Context.Deadline Context.Value", observes: "Context.Err Cause"})
	case "sync":
		if owner == "Mutex" || owner == "RWMutex" || owner == "Locker" {
			return observes
		}
		return find(map[behaviour]string{observes: "Map.Load", signals: "Once.Do"})
	case "sync/atomic":
		switch {
		case strings.HasPrefix(fn.Name(), "Load"):
			return loads
		case strings.HasPrefix(fn.Name(), "Add"):
			return adds
		}
		return signals
	case "math", "math/bits", "math/cmplx", "cmp":
		return computes
	case "strings", "strconv":
		return only(computes, owner == "" && !strings.HasPrefix(name, "Append"))
	case "slices":
		return only(computes, among("Contains ContainsFunc Equal Index IndexFunc Max Min"))
	case "bytes":
		return only(computes, among("Compare Equal"))
	case "errors":
		return only(computes, among("Is New"))
	case "math/rand", "math/rand/v2":
		return only(draws, (owner == "" || owner == "Rand") && !strings.HasPrefix(fn.Name(), "New") &&
			!slices.Contains([]string{"Read", "Seed", "Shuffle"}, fn.Name()))
	case "fmt":
		return find(map[behaviour]string{formats: "Errorf Sprint Sprintf Sprintln", prints: "Fprint Fprintf Fprintln Print Printf Println"})
	case "log":
		return only(prints, strings.HasPrefix(fn.Name(), "Print"))
	case "log/slog":
		return only(prints, owner != "Level" && slices.Contains([]string{"Debug", "Error", "Info", "Warn"}, fn.Name()))
	}
	return unknown
}

// methodsCalledBy lists the methods that a known function may call on values of the program.
func methodsCalledBy(fn *types.Func) []string {
	switch fn.Pkg().Path() {
	case "log", "log/slog":
		return []string{"Write", "Handle", "Enabled"}
	case "errors":
		return []string{"Is", "Unwrap"}
	case "context":
		return []string{"Err", "Value"}
	case "math/rand", "math/rand/v2":
		if ownerOf(fn) != "" {
			return []string{"Int63", "Uint64"}
		}
	}
	return nil
}

// ownerOf returns the name of a method's type, or "".
func ownerOf(fn *types.Func) string {
	receiver := fn.Signature().Recv()
	if receiver == nil {
		return ""
	}
	if pointer, ok := types.Unalias(receiver.Type()).(*types.Pointer); ok {
		return nameOf(pointer.Elem())
	}
	return nameOf(receiver.Type())
}

func isAtomic(fn *types.Func) bool {
	return fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == "sync/atomic"
}

// isPrintable reports whether formatting a t calls no method of the program, and reads no other memory.
func isPrintable(t types.Type) bool {
	switch packageOf(t) {
	case "time", mpiPackage:
		return true
	case "":
		return isBasic(t, ^0)
	}
	return isBasic(t, ^0) && types.Unalias(t).(*types.Named).NumMethods() == 0
}

// dispatchToLibraries gives a dispatcher its one step. A nil library is a closure of which nothing is known.
func (p *program) dispatchToLibraries(d *function, libraries []*types.Func) {
	s := &step{value: []*place{&d.inputs}, returns: true}
	for _, library := range libraries {
		switch b := behaviourOf(library); {
		case b == loads:
			s.reads = p.anyAtomic()
			s.value = append(s.value, s.reads...)
			fallthrough
		case b == pauses || b == observes || b == signals:
			s.acts, s.demands = s.acts || b == signals, []*place{&d.inputs}
			s.value, d.polls = append(s.value, p.place(worldKey)), true
		case b != computes || takesReference(library.Signature()):
			s.effect, s.opaque = Change, true
			s.value = append(s.value, p.place(worldKey))
		}
	}
	d.doomed = s.effect == Change
	for _, target := range d.reaches {
		s.calls = append(s.calls, call{callee: target, arguments: [][]*place{{&d.inputs}}, indirect: true})
		s.value = append(s.value, &target.result)
	}
	d.steps, d.allSteps, d.built = []*step{s}, []*step{s}, true
}

func takesReference(s *types.Signature) bool {
	for parameter := range s.Params().Variables() {
		switch parameter.Type().Underlying().(type) {
		case *types.Slice, *types.Signature:
			return true
		}
	}
	return false
}
