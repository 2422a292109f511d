package rewrite

// analyses is what the rules for the simulator know about the program as a whole.
type analyses struct {
	perRank map[variable]bool
}

func (p *program) analyse(packages []*Package) {
	p.perRank = perRankVariables(packages)
}
