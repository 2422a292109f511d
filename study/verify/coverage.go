package verify

import (
	"cmp"
	"slices"

	"github.com/goskel/skel/simulate/trace"
)

func (b *bench) markReached(reference *trace.Reader) error {
	for _, site := range reference.Footer.FoldedPolls {
		b.reached[site] = true
	}
	for rank := range reference.Header.Ranks {
		for call, err := range reference.Calls(rank) {
			if err != nil {
				return err
			}
			b.reached[call.Site] = true
		}
	}
	return nil
}

// unreached returns, in source order, the reference's MPI sites that made no call in any trial.
func (b *bench) unreached() []trace.Site {
	var sites []trace.Site
	for id, site := range b.sides.reference.executable.Sites() {
		if site.MPI && !b.reached[trace.SiteID(id)] {
			sites = append(sites, site)
		}
	}
	slices.SortFunc(sites, func(a, b trace.Site) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return sites
}
