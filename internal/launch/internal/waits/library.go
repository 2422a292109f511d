package waits

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/goskel/skel/depgraph/summary"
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
	inspects                  // they follow from all that its operands lead to, and from their methods
	rewrites                  // it computes, and may alter the elements of its first operand
	deletes                   // it computes, and itself reports a Change before it alters a map
	prints                    // a Stir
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
var nothing = types.NewFunc(token.NoPos, types.NewPackage("cmp", "cmp"), "nothing", types.NewSignatureType(nil, nil, nil, nil, nil, false))

// behaviourOf lists the functions that involve the simulator, and the generic ones, which have no
// summaries. Methods are named as Type.Method.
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
		return find(map[behaviour]string{observes: "Map.Load Map.Range", signals: "Once.Do"})
	case "sync/atomic":
		switch {
		case strings.HasPrefix(fn.Name(), "Load"):
			return loads
		case strings.HasPrefix(fn.Name(), "Add"):
			return adds
		}
		return signals
	case "cmp":
		return computes
	case "slices":
		if among(`All Backward BinarySearch BinarySearchFunc Chunk Clip Clone Compare CompareFunc Contains ContainsFunc
			Equal EqualFunc Index IndexFunc IsSorted IsSortedFunc Max MaxFunc Min MinFunc Repeat Values`) {
			return computes
		}
		return only(rewrites, among("Compact CompactFunc Delete DeleteFunc Insert Replace Reverse Sort SortFunc SortStableFunc"))
	case "maps":
		return find(map[behaviour]string{computes: "All Equal EqualFunc Keys Values", deletes: "DeleteFunc"})
	case "flag", "io", "os":
		return unknown
	case "math/rand", "math/rand/v2":
		return only(draws, (owner == "" || owner == "Rand") && !strings.HasPrefix(fn.Name(), "New") &&
			!slices.Contains([]string{"Read", "Seed", "Shuffle"}, fn.Name()))
	case "fmt":
		return find(map[behaviour]string{inspects: "Errorf Sprint Sprintf Sprintln", prints: "Fprint Fprintf Fprintln Print Printf Println"})
	case "log":
		return only(prints, strings.HasPrefix(fn.Name(), "Print"))
	case "log/slog":
		return only(prints, owner != "Level" && slices.Contains([]string{"Debug", "Error", "Info", "Warn"}, fn.Name()))
	}
	if !summary.Derived().Covers(fn.Pkg().Path()) || owner != "" && types.IsInterface(fn.Signature().Recv().Type()) {
		return unknown
	}
	s := summary.Derived().Of(fn)
	return only(inspects, s.Role == summary.Compute && s.Shares == summary.NoArgs && len(s.Changes)+len(s.Observes) == 0 &&
		s.Files == 0 && !s.AnyMethod && !s.Waits && !s.Spawns && !s.MayExit)
}

// methodsCalledBy lists the methods that a call of a known function may call on values of the program.
func methodsCalledBy(info *types.Info, call *ast.CallExpr, fn *types.Func) (names []string) {
	switch fn.Pkg().Path() {
	case "log", "log/slog":
		names = []string{"Write", "Handle", "Enabled"}
	case "context":
		return []string{"Err", "Value"}
	case "math/rand", "math/rand/v2":
		if ownerOf(fn) != "" {
			return []string{"Int63", "Uint64"}
		}
	}
	if b := behaviourOf(fn); b != inspects && b != prints || !slices.ContainsFunc(operandsOf(info, call, fn), func(e ast.Expr) bool { return !isPrintable(typeOf(info, e)) }) {
		return names
	}
	for _, key := range summary.Derived().Of(fn).Methods {
		name, _, _ := strings.Cut(key, "/")
		names = append(names, name)
	}
	return names
}

// operandsOf returns the receiver and the arguments of a call, but for a standard stream, a logger and a skeleton's filler.
func operandsOf(info *types.Info, call *ast.CallExpr, fn *types.Func) []ast.Expr {
	operands := slices.Clone(call.Args)
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && ownerOf(fn) != "" && behaviourOf(fn) != prints {
		operands = append(operands, selector.X)
	}
	return slices.DeleteFunc(operands, func(e ast.Expr) bool { return isStream(info, e) || nameOfVariable(info, e) == costPackage+".Removed" })
}

func isStream(info *types.Info, e ast.Expr) bool {
	name := nameOfVariable(info, e)
	return name == "os.Stdout" || name == "os.Stderr"
}

func nameOfVariable(info *types.Info, e ast.Expr) string {
	if v := namedVariable(info, e); v != nil {
		return keyOf(v).name
	}
	return ""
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
		case b != computes && (b != inspects || ownerOf(library) != "") || takesReference(library.Signature()):
			s.effect, s.opaque = Change, true
			s.value = append(s.value, p.place(worldKey))
		}
	}
	d.doomed, d.libraries = s.effect == Change, len(libraries) > 0
	for _, target := range d.reaches {
		s.calls = append(s.calls, call{callee: target, arguments: [][]*place{{&d.inputs}}, indirect: true})
		s.value = append(s.value, &target.result)
	}
	d.steps, d.allSteps, d.built = []*step{s}, []*step{s}, true
}

func takesReference(s *types.Signature) bool {
	for parameter := range s.Params().Variables() {
		if t := parameter.Type(); !isPrintable(t) && packageOf(t) != costPackage && packageOf(t) != "context" {
			return true
		}
	}
	return false
}
