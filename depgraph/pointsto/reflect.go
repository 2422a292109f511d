package pointsto

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// A library that reflects can put a value of one of the program's types into an interface, with no
// conversion in the program to show it. Such a value is the library's opaque memory, and its
// dynamic type is any that the library has seen.

// A typeSet holds types that have methods, and tells its watchers of each.
type typeSet struct {
	seen     typeutil.Map
	types    []types.Type
	watchers []func(types.Type)
}

func (s *typeSet) add(t types.Type) {
	s.types = append(s.types, t)
	for _, react := range s.watchers {
		react(t)
	}
}

func (s *typeSet) watch(react func(types.Type)) {
	s.watchers = append(s.watchers, react)
	for _, t := range s.types {
		react(t)
	}
}

// expose notes that a library has seen a type.
func (a *Analysis) expose(e *External, t types.Type) {
	if e.made == nil || types.IsInterface(t) || e.made.seen.Set(t, true) != nil {
		return
	}
	named, isNamed := types.Unalias(t).(*types.Named)
	if _, embeds := t.Underlying().(*types.Struct); isNamed && !a.analysed(named.Obj().Pkg()) || !isNamed && !embeds {
		return
	}
	if a.config.Program.MethodSets.MethodSet(types.NewPointer(t)).Len() > 0 {
		e.made.add(t)
	}
}

// invokeMade binds a call through an interface to the method of each type that the value may have,
// if a library made it by reflection. The receiver is then a copy, or what the library had a pointer to.
func (a *Analysis) invokeMade(call *Call, value Cell) {
	made := a.owners[value].made
	if made == nil {
		return
	}
	if call.madeReceivers == NoCell {
		call.madeReceivers = a.newPool()
	}
	a.point(call.madeReceivers, value)
	if a.flow(call.madeReceivers, value); slices.Contains(call.made, made) {
		return
	}
	call.made = append(call.made, made)
	common := call.Instr.(ssa.CallInstruction).Common()
	made.watch(func(t types.Type) {
		pointer := types.NewPointer(t)
		if !types.Implements(pointer, common.Value.Type().Underlying().(*types.Interface)) {
			return
		}
		method := a.config.Program.LookupMethod(pointer, common.Method.Pkg(), common.Method.Name())
		if binding := a.callFunction(call, method, nil, append([]ssa.Value{common.Value}, common.Args...)); binding != nil {
			a.flowAs(pointer, a.cellOf(binding.Callee, method.Params[0]), call.madeReceivers)
		}
	})
}

// examineMade calls back the methods of the values that some library call made by reflection.
func (a *Analysis) examineMade(e *External, made *typeSet) {
	if made != nil && !slices.Contains(e.examinedMade, made) {
		e.examinedMade = append(e.examinedMade, made)
		made.watch(func(t types.Type) { a.callMethods(e, t, anyReached) })
	}
}
