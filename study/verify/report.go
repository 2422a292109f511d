package verify

import (
	"fmt"
	"strings"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/study/compare"
	"github.com/goskel/skel/study/internal/wording"
)

// A Report is the outcome of a verification.
type Report struct {
	// Calls counts the communicating calls that agreed, over all trials of the rank counts that passed.
	Calls int64
	// Failure is the trial that ended the verification, if one did.
	Failure *Failure
	// Unreached lists the original's MPI sites that no trial reached.
	Unreached []trace.Site
	// ClockBranches lists the original's branches that depend on a clock, as file:line.
	ClockBranches []string
}

// Passed reports whether calls were compared and all of them agreed.
func (r *Report) Passed() bool { return r.Failure == nil && r.Calls > 0 }

// String returns the report in words, with the verdict as its last line.
func (r *Report) String() string {
	if r.Failure != nil {
		return r.Failure.String()
	}
	var text strings.Builder
	if len(r.Unreached) > 0 {
		text.WriteString("MPI sites never reached, and so not checked:\n")
		for _, site := range r.Unreached {
			fmt.Fprintf(&text, "    %v: %s\n", site, site.Text)
		}
	}
	if len(r.ClockBranches) > 0 {
		text.WriteString("branches that depend on a clock, and may go another way when computation takes time:\n")
		text.WriteString(wording.Indent(strings.Join(r.ClockBranches, "\n")))
	}
	if r.Calls == 0 {
		return text.String() + "not verified: the program did not communicate, so no call was compared; try more ranks or other arguments\n"
	}
	return text.String() + "verified: the skeleton makes the same calls as the original\n"
}

// An Agreement is a rank count at which all trials passed.
type Agreement struct {
	Ranks, Trials int
	// Calls is the total over the trials.
	Calls int64
}

func (a Agreement) String() string {
	return fmt.Sprintf("%s: no difference in %s over %s",
		wording.Count(a.Ranks, "rank"), wording.Count(a.Calls, "call"), wording.Count(a.Trials, "run"))
}

func (t Trial) String() string {
	text := "on " + wording.Count(t.Ranks, "rank")
	if t.Jitter > 0 {
		text += fmt.Sprintf(" with seed %d and messages delayed by up to %v", t.Seed, t.Jitter)
	}
	return text
}

// A Failure is a trial that did not pass.
type Failure struct {
	Trial Trial
	// OfSkeleton is false if the original itself failed, and the skeleton was not run.
	OfSkeleton bool
	// Comparison is nil then, and if the skeleton's failure cut its trace off.
	Comparison *compare.Result
	// Finding is what stopped the last side to run, if anything did, and Output is the last that it printed.
	Finding *simulate.Finding
	Output  string
}

// stoppedAtLimit reports whether it was verify that stopped the skeleton.
func (f *Failure) stoppedAtLimit() bool {
	return f.Finding != nil && f.Finding.Kind == simulate.TimeLimit
}

func (f *Failure) String() string {
	if !f.OfSkeleton {
		return f.describeFinding(originalName) +
			fmt.Sprintf("not verified: the original itself fails %v (%s), so there is nothing to compare\n", f.Trial, f.Finding.Kind)
	}
	text := ""
	if f.Comparison != nil {
		text = f.Comparison.String()
	}
	if f.Finding != nil && !f.stoppedAtLimit() {
		text += f.describeFinding(skeletonName)
	}
	return text + fmt.Sprintf("not verified: the skeleton differs from the original %v\n", f.Trial)
}

func (f *Failure) describeFinding(side string) string {
	return side + " fails:\n" + wording.Indent(f.Finding.Text+"\n"+f.Output)
}
