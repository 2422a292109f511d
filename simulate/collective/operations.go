package collective

// Each operation takes Auto or one of its Algorithms. Every member must pass the
// same algorithm, root and data.

// Barrier returns once every member has called it.
func Barrier(m Member, algorithm string) {
	switch algorithm = chooseBarrier(m, algorithm); algorithm {
	case dissemination:
		bruckGather(m, whole(0))
	default:
		Allreduce(m, algorithm, Data{})
	}
}

// Bcast gives every member the root's vector.
func Bcast(m Member, algorithm string, root int, vector Data) {
	switch chooseBcast(m, algorithm, vector) {
	case binomialTree:
		binomial(m, root).down(m, whole(vector.bytes()))
	case scatterBruck:
		binomial(m, root).down(m, vector.cut(m.Size()))
		bruckGather(m, vector.cut(m.Size()))
	case scatterRing:
		binomial(m, root).down(m, vector.cut(m.Size()))
		ringGather(m, vector.cut(m.Size()))
	case linear:
		Scatterv(m, root, vector.bytes(), each(vector.bytes()))
	case twoLevel:
		levelsOf(m, root).bcast(vector)
	}
}

// Reduce combines the members' vectors at the root.
func Reduce(m Member, algorithm string, root int, vector Data) {
	switch chooseReduce(m, algorithm, vector) {
	case binomialTree:
		binomial(m, root).up(m, whole(vector.bytes()))
	case rabenseifner:
		c := hypercube(m, root, true)
		c.foldIn(m, vector.bytes())
		c.halve(m, vector.cut(c.corners))
		c.collect(m, vector.cut(c.corners))
	case linear:
		Gatherv(m, root, vector.bytes(), each(vector.bytes()))
	case twoLevel:
		levelsOf(m, root).reduce(vector)
	}
}

// Allreduce combines the members' vectors at every member.
func Allreduce(m Member, algorithm string, vector Data) {
	switch bytes := vector.bytes(); chooseAllreduce(m, algorithm, vector) {
	case recursiveDoubling:
		c := hypercube(m, 0, false)
		c.foldIn(m, bytes)
		c.double(m, whole(bytes))
		c.foldOut(m, bytes)
	case rabenseifner:
		c := hypercube(m, 0, true)
		c.foldIn(m, bytes)
		c.halve(m, vector.cut(c.corners))
		c.double(m, vector.cut(c.corners))
		c.foldOut(m, bytes)
	case ring:
		ringCombine(m, vector.cut(m.Size()))
		ringGather(m, vector.cut(m.Size()))
	case binomialTree:
		binomial(m, 0).up(m, whole(bytes))
		binomial(m, 0).down(m, whole(bytes))
	case twoLevel:
		levelsOf(m, 0).allreduce(vector)
	}
}

// Gather gives the root every member's block.
func Gather(m Member, algorithm string, root int, blocks Data) {
	switch algorithm {
	case Auto, binomialTree:
		binomial(m, root).up(m, blocks.cut(m.Size()))
	case linear:
		Gatherv(m, root, blocks.item(m.Rank()), blocks.item)
	case twoLevel:
		levelsOf(m, root).gather(blocks)
	}
}

// Scatter gives each member its block from the root.
func Scatter(m Member, algorithm string, root int, blocks Data) {
	switch algorithm {
	case Auto, binomialTree:
		binomial(m, root).down(m, blocks.cut(m.Size()))
	case linear:
		Scatterv(m, root, blocks.item(m.Rank()), blocks.item)
	case twoLevel:
		levelsOf(m, root).scatter(blocks)
	}
}

// Allgather gives every member every member's block.
func Allgather(m Member, algorithm string, blocks Data) {
	switch chooseAllgather(m, algorithm, blocks) {
	case bruckRounds:
		bruckGather(m, blocks.cut(m.Size()))
	case recursiveDoubling:
		c := hypercube(m, 0, false)
		guest := c.guestBytes(blocks)
		c.foldIn(m, guest)
		c.double(m, c.byCorner(blocks.cut(m.Size())))
		c.foldOut(m, blocks.bytes()-guest)
	case ring:
		ringGather(m, blocks.cut(m.Size()))
	case twoLevel:
		levelsOf(m, 0).allgather(blocks)
	}
}

// Alltoall gives each member a block of that size from every other.
func Alltoall(m Member, algorithm string, block int) {
	switch chooseAlltoall(m, algorithm, block) {
	case bruckRounds:
		bruckTranspose(m, block)
	case pairwise:
		Alltoallv(m, each(block), each(block))
	case twoLevel:
		levelsOf(m, 0).alltoall(block)
	}
}

// ReduceScatter gives each member its block, combined over all members.
func ReduceScatter(m Member, algorithm string, blocks Data) {
	switch chooseReduceScatter(m, algorithm, blocks) {
	case recursiveHalving:
		c := hypercube(m, 0, false)
		c.foldIn(m, blocks.bytes())
		c.halve(m, c.byCorner(blocks.cut(m.Size())))
		c.foldOut(m, c.guestBytes(blocks))
	case pairwise:
		Alltoallv(m, blocks.item, each(blocks.item(m.Rank())))
	case ring:
		ringCombine(m, blocks.cut(m.Size()))
	}
}
