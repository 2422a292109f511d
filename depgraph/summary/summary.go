// Package summary says what a call does when its body is not analysed (slicing rule 6).
//
// The default is safe for any function: it reads, changes, keeps and returns whatever its
// arguments reach, calls back any function or exported method it finds there, has hidden
// state, and uses the file system. The tables take that back where the standard library's
// documentation allows.
package summary

import (
	"go/types"
	"slices"
	"strings"
)

// A Role is what a call means to the slicer.
type Role uint8

const (
	Compute     Role = iota // matters only through its results and writes
	Print                   // the same, and its arguments are for people to read
	Communicate             // an MPI call that the trace shows or that others rely on
	Clock                   // reads the time
	Synchronise             // sleeps, blocks, or orders goroutines
	Configure               // changes how the process behaves, in ways that are not tracked
	Direct                  // stands for a directive
	Exit                    // ends the process with its first argument as the status
	Abort                   // ends the run in failure
	Panic                   // ends the run in failure, unless recovered
)

// Args is a set of argument positions. A method's receiver is position 0.
type Args uint8

const (
	NoArgs  Args = 0
	First   Args = 1
	AllArgs Args = 255
)

// Has reports whether the position is in the set.
func (a Args) Has(position int) bool { return a == AllArgs || a>>position&1 != 0 }

// Access is a way of using the file system.
type Access uint8

const (
	Reading Access = 1 << iota
	Writing
	Arranging // making, moving or removing folders
	Finding   // depending on which folders there are, but on no file's content
)

// A Summary bounds what a function does. It reads everything that its arguments reach.
type Summary struct {
	Role Role

	// Total says that it does no harm, and takes no time, on the wrong arguments.
	Total bool

	// Shares lists the arguments through which it may also write, and which it may keep or return.
	Shares Args
	// Aliases says that its results may point into the other arguments too.
	Aliases bool
	// Fresh says that its results point only to new memory.
	Fresh bool
	// Permutes says that it only reorders the slice in its first argument.
	Permutes bool
	// Holds says that its receiver is a container, which keeps and hands back the other
	// arguments without looking through their pointers.
	Holds bool
	// Blind says that it looks into none of the program's memory, only its own and what interfaces hold.
	Blind bool
	// ExportedOnly says that it passes over unexported fields.
	ExportedOnly bool
	// Recovers says that it goes on after a panic in what it calls back.
	Recovers bool
	// Unsafe says that a pointer gives it the whole of the variable or array pointed into.
	Unsafe bool

	// State names hidden memory that it reads and, unless it only Observes, writes.
	State    string
	Observes bool
	// Retains says that the shared arguments and the hidden memory can reach each other afterwards.
	Retains bool

	// Methods lists the methods it may call on values it reaches, unless it may call AnyMethod.
	Methods   []string
	AnyMethod bool

	// Environment says that it reads environment variables.
	Environment bool

	Files Access // what the call does to the file system
	Opens Access // what later calls on its result do

	MPI *Message // nil unless it carries a payload
}

// CallsBack reports whether the function may call a method of that name.
func (s *Summary) CallsBack(method string) bool {
	return s.AnyMethod || slices.Contains(s.Methods, method)
}

// Unknown is the summary that holds for any function of the package.
func Unknown(pkgPath string) Summary {
	return Summary{Shares: AllArgs, State: pkgPath, Retains: true, AnyMethod: true, Files: Reading | Writing | Arranging}
}

// Stateless is the summary of a function that touches only what its arguments reach.
func Stateless() Summary { return Summary{Shares: AllArgs, AnyMethod: true} }

// UnsafeState is the memory that every unsafe.Pointer stands for.
const UnsafeState = "unsafe"

// UnsafeUse is the summary of a conversion to unsafe.Pointer, and of the functions of package unsafe.
func UnsafeUse() Summary {
	return Summary{Shares: AllArgs, State: UnsafeState, Retains: true, Unsafe: true}
}

// Of returns the summary of a function or of an interface's method.
func Of(function *types.Func) Summary {
	function = function.Origin()
	if function.Pkg() == nil { // error.Error
		return Summary{Methods: formatters}
	}
	c := callee{pkg: function.Pkg().Path(), name: function.Name()}
	if receiver := function.Signature().Recv(); receiver != nil {
		c.receiver = ReceiverName(receiver.Type())
	}
	if c.pkg == MPIPackage {
		return ofMPI(c, function.Signature())
	}
	if c.pkg == MPIPackage+"/skel" && c.is("Spend", "Phase") {
		return Summary{Role: Direct}
	}
	if c.pkg == MPIPackage+"/skel" && c.is("Toss") {
		return Summary{Shares: First}
	}
	if s, ok := c.standard(); ok {
		s.Recovers = slices.Contains([]string{"fmt", "log", "log/slog", "text/template", "html/template"}, c.pkg)
		return s
	}
	return Unknown(c.pkg)
}

// Replaces reports whether a function of an analysed package is better summarised, because its
// body works by reflection, by pointer arithmetic or in C.
func Replaces(function *types.Func) bool {
	switch function.FullName() {
	case "sort.Slice", "sort.SliceStable", "sort.SliceIsSorted", "slices.overlaps":
		return true
	}
	if function.Pkg() != nil && function.Pkg().Path() == "encoding/binary" {
		return function.Signature().Recv() == nil // all but the byte orders
	}
	return strings.HasPrefix(function.Name(), "_Cfunc_") || strings.HasPrefix(function.Name(), "_C2func_")
}

// StateOf names the hidden memory that a library's package-level variable is part of.
func StateOf(variable types.Object) string {
	pkg := variable.Pkg().Path()
	name := pkg + "." + variable.Name()
	switch {
	case pkg == "flag" || name == "os.Args":
		return flagState
	case pkg == "time":
		return pkg
	case pkg == "os" || isStateless(pkg):
		return name
	}
	return pkg
}

// SentinelState is what the standard library's error variables point to. No call changes it.
const SentinelState = "sentinel errors"

// IsSentinel reports whether a library's package-level variable is an error like io.EOF.
func IsSentinel(variable types.Object) bool {
	pkg := variable.Pkg().Path()
	return (pkg == "os" || isStateless(pkg)) && types.Identical(variable.Type(), types.Universe.Lookup("error").Type())
}

// IsSink reports whether the state is a stream that the program never reads back.
func IsSink(state string) bool { return state == stdout || state == "os.Stderr" || state == logState }

// A callee names a function as the tables do.
type callee struct{ pkg, receiver, name string }

func (c callee) is(names ...string) bool { return slices.Contains(names, c.name) }

func (c callee) startsWith(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(c.name, prefix) })
}

// ReceiverName returns the name of the type that a method belongs to.
func ReceiverName(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj().Name()
	}
	return "interface"
}
