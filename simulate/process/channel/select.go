package channel

import (
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/hashing"
	"github.com/goskel/skel/simulate/process"
)

// Select performs one of the cases, waiting if need be, and returns its index.
func Select(site process.Site, cases ...Case) int {
	t := beginSelect(site, true, cases)
	if i := t.tryAny(cases); i >= 0 {
		return i
	}
	return t.park("select", cases...)
}

// TrySelect is a select with a default clause, for which it returns -1.
func TrySelect(site process.Site, cases ...Case) int {
	return beginSelect(site, false, cases).tryAny(cases)
}

func beginSelect(site process.Site, waits bool, cases []Case) *table {
	process.SetSite(site)
	process.Look("select")
	t := ownTable()
	if task := simulate.Current(); task.Watched() {
		t.foresee(task, waits, cases...)
	}
	return t
}

// tryAny tries the cases in a random order, so each that is ready is as likely
// as any other. The stream is the site's own, so no other select shifts it.
func (t *table) tryAny(cases []Case) int {
	var few [8]int
	order := few[:0]
	var random uint64
	if len(cases) > 1 {
		random = simulate.Current().Random()
	}
	for i := range cases {
		random = hashing.Mix(0, random)
		j := int(random % uint64(i+1))
		order = append(order, i)
		order[i], order[j] = order[j], order[i]
	}
	for _, i := range order {
		if cases[i].try(t) {
			return i
		}
	}
	return -1
}
