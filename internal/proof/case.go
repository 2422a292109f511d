package proof

import (
	"fmt"
	"strings"
)

// A Case is a program and what is expected of its skeleton.
type Case struct {
	Name string
	// Files is keyed by slash-separated path, with the main package at the root.
	// Unless there is a go.mod among them, they form the module [ModulePath].
	Files map[string][]byte
	// Ranks are the rank counts to run at; none means 2 and 3.
	Ranks []int
	Args  []string
	// Gone and Kept are text that the skeleton's code, comments aside, must lack and must hold.
	Gone, Kept []string
	// Says is text that extract's report must hold.
	Says []string
}

// ModulePath is the module of a case that has no go.mod.
const ModulePath = "scenario"

func (c Case) ranks() []int {
	if len(c.Ranks) == 0 {
		return []int{2, 3}
	}
	return c.Ranks
}

// A Kind is a class of problem.
type Kind string

const (
	BadCase   Kind = "bad case"  // the original does not build or end normally, or lacks a Gone text
	NoExtract Kind = "extract"   // extraction failed, panicked or did not end
	NoBuild   Kind = "build"     // the skeleton does not build
	NotClean  Kind = "vet"       // go vet complains of the skeleton
	Differs   Kind = "differs"   // the promise is broken
	NotGone   Kind = "not gone"  // removable code remains
	NotKept   Kind = "not kept"  // expected code is missing
	NotSaid   Kind = "not said"  // the report lacks a text
	Unchecked Kind = "unchecked" // the harness itself failed
)

// A Problem is one thing that went wrong with a case.
type Problem struct {
	Kind Kind
	Text string
}

// A Result is the outcome of one case.
type Result struct {
	Name string
	// Problems is empty if the case passed.
	Problems []Problem
	// Skeleton holds the skeleton's Go files under their originals' paths. It is nil if extraction failed.
	Skeleton map[string][]byte
	// Calls counts the MPI calls that agreed.
	Calls int64
	// Merged says that the program shared its executables with others.
	Merged bool
}

// String names the case and lists its problems.
func (r Result) String() string {
	if len(r.Problems) == 0 {
		return r.Name + ": ok"
	}
	var lines []string
	for _, p := range r.Problems {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", r.Name, p.Kind, p.Text))
	}
	return strings.Join(lines, "\n")
}

func (r *Result) add(kind Kind, format string, args ...any) {
	r.Problems = append(r.Problems, Problem{kind, strings.TrimSpace(fmt.Sprintf(format, args...))})
}
