package main

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/goskel/skel/depgraph/summary"
)

// A deriver finds the least summaries that agree with each other.
type deriver struct {
	*library
	results map[*ssa.Function]*result
	queue   []*result
	// implementers caches library.implementations.
	implementers map[*types.Func][]*ssa.Function
	// mutable holds the package-level variables that some function changes, each with those that
	// have touched it, and retaining the packages whose variables can point to a caller's memory.
	mutable   map[*ssa.Global]bool
	retaining map[*types.Package]bool
	touchers  map[*types.Package][]*result
}

// A result is what is known so far of one function.
type result struct {
	fn *ssa.Function
	summary.Summary
	// users are the results that rest on this one.
	users  []*result
	queued bool
}

func (l *library) derive() (summary.Table, error) {
	d := &deriver{
		library: l, results: map[*ssa.Function]*result{}, implementers: map[*types.Func][]*ssa.Function{},
		mutable: map[*ssa.Global]bool{}, retaining: map[*types.Package]bool{}, touchers: map[*types.Package][]*result{},
	}
	d.table() // It asks for every result.
	for ; len(d.queue) > 0; d.queue = d.queue[1:] {
		r := d.queue[0]
		r.queued = false
		found, err := d.analyse(r)
		if err != nil {
			return nil, fmt.Errorf("%v: %w", r.fn, err)
		}
		if joined := join(r.Summary, found); joined.Facts() != r.Facts() {
			r.Summary = joined
			d.again(r.users...)
		}
	}
	return d.table(), nil
}

func (d *deriver) again(results ...*result) {
	for _, r := range results {
		if !r.queued {
			r.queued, d.queue = true, append(d.queue, r)
		}
	}
}

func (d *deriver) table() summary.Table {
	t := summary.Table{}
	for _, pkg := range d.derived {
		t[pkg.Pkg.Path()] = map[string]summary.Summary{}
		for _, function := range exported(pkg.Pkg) {
			t[pkg.Pkg.Path()][summary.NameOf(function)] = d.ofDeclared(function, nil)
		}
	}
	if errors := t["errors"]; errors != nil {
		method := types.Universe.Lookup("error").Type().Underlying().(*types.Interface).Method(0)
		errors[summary.NameOf(method)] = d.ofDeclared(method, nil)
	}
	return t
}

// of returns what is known so far of a function, and notes that user rests on it.
func (d *deriver) of(fn *ssa.Function, user *result) summary.Summary {
	r := d.results[fn]
	if r == nil {
		r = &result{fn: fn}
		d.results[fn] = r
		d.again(r)
	}
	if user != nil && !slices.Contains(r.users, user) {
		r.users = append(r.users, user)
	}
	return r.Summary
}

// ofDeclared is the summary for the table.
func (d *deriver) ofDeclared(function *types.Func, user *result) summary.Summary {
	if !summary.IsAbstract(function) {
		return d.of(d.program.FuncValue(function), user)
	}
	// What an implementation does to its own receiver, and what it calls in turn, depends on the value.
	// The analysis of a program adds that where it meets one.
	s := d.ofImplementations(function, user)
	parameters := summary.Args(1<<function.Signature().Params().Len()-1) << 1
	s = summary.Summary{Shares: s.Shares & parameters, Aliases: returnsPointers(function.Signature())}
	if function.Exported() {
		s.Methods = []string{summary.MethodKey(function)}
	}
	return s
}

// ofImplementations joins the library's own implementations of an interface's method.
func (d *deriver) ofImplementations(method *types.Func, user *result) (s summary.Summary) {
	if _, known := d.implementers[method]; !known {
		d.implementers[method] = d.implementations(method)
	}
	for _, fn := range d.implementers[method] {
		s = join(s, d.of(fn, user))
	}
	if amend := promises[method.FullName()]; amend != nil {
		amend(&s)
	}
	return s
}

func join(a, b summary.Summary) summary.Summary {
	a = a.Including(b)
	a.Shares, a.Aliases, a.Retains, a.Opens = a.Shares|b.Shares, a.Aliases || b.Aliases, a.Retains || b.Retains, a.Opens|b.Opens
	a.Reflects, a.MayExit = a.Reflects || b.Reflects, a.MayExit || b.MayExit
	if a.AnyMethod {
		a.Methods = nil
	}
	a.Observes = slices.DeleteFunc(slices.Clone(a.Observes), func(state string) bool { return slices.Contains(a.Changes, state) })
	return a
}
