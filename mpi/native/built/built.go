// Package built is what "skel build" tells an executable about the program in it.
package built

import (
	"encoding/json"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/trace"
)

// A Program describes an original or a skeleton that was built for real MPI.
type Program struct {
	Package  string
	Skeleton bool
	// Machine is the one whose nodes say how long a skeleton's regions take.
	Machine machine.Machine
	Seed    uint64
	Sites   []trace.Site
	Source  trace.Source
	// Files maps the user's files, as stack traces name them, to their display paths.
	Files map[string]string
	// Recorded is nil unless the program replays a run.
	Recorded *Run
	// Access is zero for an original.
	Access Access
	// MayVanish says that a rank may end its process without the back end's knowledge, as C code can.
	MayVanish bool
}

// Access says how a skeleton's source can get at files.
type Access struct {
	// Changes says that it may change one, and Keeps that it marks some change as real.
	Changes, Keeps bool
	// NeedsGuard says that it may start a program, or has Foreign code, which makes system calls by itself.
	NeedsGuard bool
	Foreign    string
}

// A Run is the one that a recorded skeleton replays.
type Run struct {
	Ranks int
	Args  []string
	// Text names it, as in "on 4 ranks with no arguments".
	Text string
}

// Read returns the program in this executable, and its recording if it has one.
func Read() (p Program, recorded string, err error) {
	if description == "" { // The go command built it directly.
		return Program{Machine: machine.Star(), Seed: 1}, "", nil
	}
	err = json.Unmarshal([]byte(description), &p)
	return p, recording, err
}

// Embed returns the files that make this package describe p, by name within its folder.
func (p Program) Embed(recording []byte) (map[string][]byte, error) {
	description, err := json.Marshal(p)
	return map[string][]byte{"contents.go": []byte(embedding), "description.json": description, "recording": recording}, err
}

const embedding = `//go:build go1.26

package built

import _ "embed"

//go:embed description.json
var description string

//go:embed recording
var recording string
`
