package rewrite

import "github.com/goskel/skel/internal/launch/internal/waits"

// analyses is what the rules for the simulator know about the program as a whole.
type analyses struct {
	rewritten map[string]bool // the paths of all packages
	tables    map[variable]bool
	perRank   map[variable]bool
	// indirect holds the paths of the packages whose variables are reached through a process.Indirect.
	indirect map[string]bool
	slots    int // how many packages have been given one among a rank's globals
	waits    *waits.Plan
	picked   pickedMaps
	headers  bool
}

func (p *program) analyse(packages []*Package) {
	p.rewritten = map[string]bool{}
	for _, pkg := range packages {
		p.rewritten[pkg.Types.Path()] = true
	}
	p.tables = immutableTables(packages)
	p.perRank = perRankVariables(packages, p.tables)
	p.indirect = p.leastUsedPackages(packages)
	p.waits = findWaits(packages)
	p.picked, p.headers = findPickedMaps(packages), usesHeaders(packages)
}
