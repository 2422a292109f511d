package collective

// What Auto stands for. All but longBcastPiece are MPICH's defaults, in bytes unless they count members.
const (
	shortBcast      = 12288     // a tree up to this
	longBcastPiece  = 64 << 10  // a ring above this for each member
	shortReduction  = 2048      // whole vectors up to this
	shortAllgather  = 80 << 10  // no ring below this in all
	shortCubeGather = 512 << 10 // the same, for a power of two of members
	shortAlltoall   = 256       // Bruck up to this for each pair
	shortScatterSum = 512 << 10 // recursive halving below this in all
	fewMembers      = 8         // below this, Bcast and Alltoall send whole blocks
)

// MPICH's choices for long data send a message for each pair of members, which
// would swamp a large run. From manyMembers on, Auto avoids them where it can.
// Bcast then follows Open MPI, which keeps to a tree until a long vector goes to
// hugeMembers.
const (
	manyMembers = 32
	hugeMembers = 1024
	hugeBcast   = 512 << 10
)

// layered reports whether m's communicator has several nodes, and several members on one.
func layered(m Member) bool {
	nodes := m.Nodes()
	return nodes != nil && nodes.count() > 1
}

func chooseBarrier(m Member, asked string) string {
	switch {
	case asked != Auto:
		return asked
	case layered(m):
		return twoLevel
	}
	return dissemination
}

func chooseBcast(m Member, asked string, vector Data) string {
	switch size := m.Size(); {
	case asked != Auto:
		return asked
	case layered(m):
		return twoLevel
	case size >= hugeMembers && vector.bytes() >= hugeBcast:
		return scatterBruck
	case size < fewMembers || size >= manyMembers || vector.bytes() <= shortBcast:
		return binomialTree
	case vector.bytes()/size > longBcastPiece:
		return scatterRing
	}
	return scatterBruck
}

func chooseReduce(m Member, asked string, vector Data) string {
	return chooseReduction(m, asked, vector, binomialTree)
}

func chooseAllreduce(m Member, asked string, vector Data) string {
	return chooseReduction(m, asked, vector, recursiveDoubling)
}

func chooseReduction(m Member, asked string, vector Data, short string) string {
	switch {
	case asked != Auto:
		return asked
	case layered(m):
		return twoLevel
	case vector.bytes() > shortReduction && vector.count >= floorPowerOfTwo(m.Size()):
		return rabenseifner
	}
	return short
}

func chooseAllgather(m Member, asked string, blocks Data) string {
	if asked != Auto {
		return asked
	}
	logarithmic, short := bruckRounds, shortAllgather
	if m.Size() == floorPowerOfTwo(m.Size()) {
		logarithmic, short = recursiveDoubling, shortCubeGather
	}
	if m.Size() >= manyMembers || blocks.bytes() < short {
		return logarithmic
	}
	return ring
}

func chooseAlltoall(m Member, asked string, block int) string {
	switch {
	case asked != Auto:
		return asked
	case block <= shortAlltoall && m.Size() >= fewMembers:
		return bruckRounds
	}
	return pairwise
}

func chooseReduceScatter(m Member, asked string, blocks Data) string {
	switch {
	case asked != Auto:
		return asked
	case m.Size() >= manyMembers || blocks.bytes() < shortScatterSum:
		return recursiveHalving
	}
	return pairwise
}
