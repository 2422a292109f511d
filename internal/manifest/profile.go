package manifest

import "slices"

// A Profile says what a skeleton's times were measured on.
type Profile struct {
	Runs []Run `json:"runs"`
	// Uneven lists the measured regions whose trip counts depend on the data, as file:line.
	Uneven []string `json:"uneven,omitempty"`
}

// A Run is one calibration.
type Run struct {
	Ranks int      `json:"ranks"`
	Args  []string `json:"args"`
}

// Unmeasured lists the regions that cannot follow a change of arguments, if these are not ones
// that were calibrated. A nil profile has none.
func (p *Profile) Unmeasured(args []string) []string {
	if p == nil || slices.ContainsFunc(p.Runs, func(r Run) bool { return slices.Equal(r.Args, args) }) {
		return nil
	}
	return p.Uneven
}
