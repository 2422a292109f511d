package collective

// What Auto stands for. The sizes, in bytes, are MPICH's defaults.
const (
	shortBcast       = 12288     // a tree up to this
	longBcastPiece   = 64 << 10  // a ring above this for each member
	shortReduction   = 2048      // whole vectors up to this
	shortAllgather   = 80 << 10  // no ring below this in all
	shortCubeGather  = 512 << 10 // the same, for a power of two of members
	shortAlltoall    = 256       // Bruck up to this for each pair
	shortScatterSum  = 512 << 10 // recursive halving below this in all
	fewestForRelays  = 8         // members below which Bcast and Alltoall do not cut data up
	mostForQuadratic = 32
)

// Rings and pairwise exchanges send a message for each pair of members. Beyond
// mostForQuadratic members, Auto takes an algorithm that moves about the same
// bytes in a logarithmic number of rounds, where there is one.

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
	case vector.bytes() <= shortBcast || size < fewestForRelays || vector.count < size:
		return binomialTree
	case vector.bytes()/size > longBcastPiece && size <= mostForQuadratic:
		return scatterRing
	}
	return scatterBruck
}

func worthHalving(m Member, vector Data) bool {
	return vector.bytes() > shortReduction && vector.count >= floorPowerOfTwo(m.Size())
}

func chooseReduce(m Member, asked string, vector Data) string {
	switch {
	case asked != Auto:
		return asked
	case layered(m):
		return twoLevel
	case worthHalving(m, vector):
		return rabenseifner
	}
	return binomialTree
}

func chooseAllreduce(m Member, asked string, vector Data) string {
	switch {
	case asked != Auto:
		return asked
	case layered(m):
		return twoLevel
	case worthHalving(m, vector):
		return rabenseifner
	}
	return recursiveDoubling
}

func chooseAllgather(m Member, asked string, blocks Data) string {
	if asked != Auto {
		return asked
	}
	logarithmic, short := bruckRounds, shortAllgather
	if m.Size() == floorPowerOfTwo(m.Size()) {
		logarithmic, short = recursiveDoubling, shortCubeGather
	}
	if m.Size() > mostForQuadratic || blocks.bytes() < short {
		return logarithmic
	}
	return ring
}

func chooseAlltoall(m Member, asked string, block int) string {
	switch {
	case asked != Auto:
		return asked
	case block <= shortAlltoall && m.Size() >= fewestForRelays:
		return bruckRounds
	}
	return pairwise
}

func chooseReduceScatter(m Member, asked string, blocks Data) string {
	switch {
	case asked != Auto:
		return asked
	case m.Size() > mostForQuadratic || blocks.bytes() < shortScatterSum:
		return recursiveHalving
	}
	return pairwise
}
