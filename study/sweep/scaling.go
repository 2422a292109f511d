package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/goskel/skel/study/internal/wording"
)

// efficient is the least efficiency at which a program still counts as scaling.
const efficient = 0.7

// A Curve is the points that differ only in their ranks.
type Curve struct {
	// Label is "" if only the ranks vary.
	Label string
	// Weak says that the problem grows with the ranks, so that an even time is perfect.
	Weak bool
	// Verdict says where scaling stops and why. It is "" with fewer than two points.
	Verdict string
	rows    []row // that have a time
}

// curves also sets the rows' efficiency.
func (s *Sweep) curves() (curves []Curve) {
	for rows := range slices.Chunk(s.rows, len(s.space.Axes[0].Values)) {
		c := Curve{Label: s.space.Label(rows[0].Indexes, 0)}
		timed := func() []row {
			return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Failed() || r.Seconds == 0 })
		}
		if c.rows = timed(); len(c.rows) > 0 {
			c.Weak = isWeak(c.rows[0], c.rows[len(c.rows)-1], s.space.ArgsFollowRanks())
			for i, r := range rows {
				if !r.Failed() && r.Seconds > 0 {
					rows[i].Efficiency = c.rows[0].Seconds * c.ideal(r.Point.Ranks) / r.Seconds
				}
			}
			c.rows = timed()
		}
		curves = append(curves, c)
	}
	return curves
}

// isWeak reports whether a rank's work is meant to stay the same. Arguments may follow the ranks for
// other reasons, and a program may take its size for each rank.
func isWeak(first, last row, argsFollowRanks bool) bool {
	const level = 0.95
	if argsFollowRanks {
		return last.ComputeSeconds >= first.ComputeSeconds*math.Sqrt(float64(first.Point.Ranks)/float64(last.Point.Ranks))
	}
	return last.ComputeSeconds > level*first.ComputeSeconds && first.ComputeSeconds > level*last.ComputeSeconds
}

// ideal returns the time that perfect scaling would give, as a share of the first point's.
func (c Curve) ideal(ranks int) float64 {
	if c.Weak {
		return 1
	}
	return float64(c.rows[0].Point.Ranks) / float64(ranks)
}

// knee returns the index of the row from which on the efficiency stays low. It may dip before, at an awkward count.
func (c Curve) knee() int {
	knee := len(c.rows)
	for knee > 1 && c.rows[knee-1].Efficiency < efficient {
		knee--
	}
	return knee
}

func (c Curve) verdict(cause string) string {
	if len(c.rows) < 2 {
		return ""
	}
	kind, last := "Strong", c.rows[len(c.rows)-1]
	if c.Weak {
		kind = "Weak"
	}
	knee := c.knee()
	if knee == len(c.rows) {
		return fmt.Sprintf("%s scaling holds to %d ranks, the most tried, at %s efficiency.", kind, last.Point.Ranks, wording.Percent(last.Efficiency))
	}
	bad := c.rows[knee]
	text := fmt.Sprintf("%s scaling stops after %s: at %d the efficiency is %s%s.",
		kind, wording.Count(c.rows[knee-1].Point.Ranks, "rank"), bad.Point.Ranks, wording.Percent(bad.Efficiency), cause)
	if fastest := slices.MinFunc(c.rows, func(a, b row) int { return cmp.Compare(a.Seconds, b.Seconds) }); !c.Weak && fastest.Seconds < last.Seconds {
		text += fmt.Sprintf(" It is fastest on %d.", fastest.Point.Ranks)
	}
	return text
}
