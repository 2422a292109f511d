package trace

import (
	"fmt"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/vtime"
)

// MaxRanks is the most ranks that a run, and so a trace, may have.
const MaxRanks = 1 << 24

// SiteID is an index into a table of sites, or NoSite.
type SiteID int32

// NoSite is the site of a call whose place is not known.
const NoSite SiteID = -1

// A Site is a place in the user's source.
type Site struct {
	// File and Line are the place in the original program, also for a skeleton.
	File string `json:"file"`
	Line int    `json:"line"`
	// Text is the source line as it ran, for messages. It may be empty.
	Text string `json:"text,omitempty"`
	// SkeletonFile and SkeletonLine are the place in the skeleton, if one ran.
	SkeletonFile string `json:"skeleton_file,omitempty"`
	SkeletonLine int    `json:"skeleton_line,omitempty"`
	// MPI marks a site that may communicate, as opposed to one that only computes,
	// synchronises goroutines or asks for its rank.
	MPI bool `json:"mpi,omitempty"`
}

// String returns "file:line" in the original, or "" for the zero Site.
func (s Site) String() string {
	if s.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

// A Header describes the run that a trace records.
type Header struct {
	Ranks    int             `json:"ranks"`
	Program  string          `json:"program,omitempty"`
	Args     []string        `json:"args,omitempty"`
	Skeleton bool            `json:"skeleton,omitempty"`
	Machine  machine.Machine `json:"machine"`
	Compute  string          `json:"compute"`
	Seed     uint64          `json:"seed"`
	Jitter   vtime.Time      `json:"jitter_ps,omitempty"`
	Sites    []Site          `json:"sites"`
	// Library names the MPI library of a run that was not simulated.
	Library string `json:"library,omitempty"`
}

// RealCompute is the Compute of a run that was not simulated.
const RealCompute = "real"

// Site returns the site with that id, or the zero Site if there is none.
func (h Header) Site(id SiteID) Site {
	if id < 0 || int(id) >= len(h.Sites) {
		return Site{}
	}
	return h.Sites[id]
}

// A Footer says how the run ended.
type Footer struct {
	End vtime.Time `json:"end_ps"`
	// Finding is the kind of failure that stopped the run, or "" if it ended normally.
	Finding string `json:"finding,omitempty"`
	// Partial says that the run was interrupted: its ranks had more calls to make.
	Partial bool `json:"partial,omitempty"`
	// FoldedPolls lists, in order, the sites of failed polls that were counted in another site's row.
	FoldedPolls []SiteID `json:"folded_polls,omitempty"`
	// Phases holds the names to which Phase rows refer.
	Phases []string `json:"phases,omitempty"`
}

// Phase returns the name of the phase with that number, or "" if there is none.
func (f Footer) Phase(number int) string {
	if number < 0 || number >= len(f.Phases) {
		return ""
	}
	return f.Phases[number]
}
