package collective

// levels are the two smaller communicators of a two-level algorithm: the members
// of one node, and a leader from each node. Only leaders use the network. A root
// leads its own node, and the first member leads any other.
type levels struct {
	inside, across level
	leader         int // as a member of inside
}

// A level is a Member of part of a communicator.
type level struct {
	parent     Member
	nodes      *Nodes
	rank, size int
	// node is the one whose members these are, or everyNode for the leaders.
	node           int
	root, rootNode int
}

const everyNode = -1

func levelsOf(m Member, root int) *levels {
	nodes, count := m.Nodes(), m.Size()
	if nodes != nil {
		count = nodes.count()
	}
	node, index := nodes.place(m.Rank())
	rootNode, rootIndex := nodes.place(root)
	l := &levels{
		inside: level{parent: m, nodes: nodes, rank: index, size: nodes.population(node, 1), node: node},
		across: level{parent: m, nodes: nodes, rank: node, size: count, node: everyNode, root: root, rootNode: rootNode},
	}
	if node == rootNode {
		l.leader = rootIndex
	}
	return l
}

func (l *levels) leads() bool { return l.inside.rank == l.leader }

func (l *level) inParent(rank int) int {
	switch {
	case l.node != everyNode:
		return l.nodes.member(l.node, rank)
	case rank == l.rootNode:
		return l.root
	}
	return l.nodes.member(rank, 0)
}

func (l *level) Rank() int            { return l.rank }
func (l *level) Size() int            { return l.size }
func (l *level) Nodes() *Nodes        { return nil } // A level is not divided again.
func (l *level) Send(to, bytes int)   { l.parent.Send(l.inParent(to), bytes) }
func (l *level) Recv(from, bytes int) { l.parent.Recv(l.inParent(from), bytes) }

func (l *level) Exchange(to, sendBytes, from, recvBytes int) {
	l.parent.Exchange(l.inParent(to), sendBytes, l.inParent(from), recvBytes)
}

// ownBlocks returns the blocks of this node's members.
func (l *levels) ownBlocks(blocks Data) Data { return l.inside.nodes.blocksOn(l.inside.node, blocks) }

// byNode regroups a block for each member into a piece for each node.
func (l *levels) byNode(blocks Data) run {
	nodes, size := l.across.nodes, l.across.size
	return func(first, count int) int {
		wrapped := max(first+count-size, 0)
		return nodes.bytesOn(first, count-wrapped, blocks) + nodes.bytesOn(0, wrapped, blocks)
	}
}

func (l *levels) bcast(vector Data) {
	if l.leads() {
		Bcast(&l.across, Auto, l.across.rootNode, vector)
	}
	Bcast(&l.inside, binomialTree, l.leader, vector)
}

func (l *levels) reduce(vector Data) {
	Reduce(&l.inside, binomialTree, l.leader, vector)
	if l.leads() {
		Reduce(&l.across, Auto, l.across.rootNode, vector)
	}
}

func (l *levels) allreduce(vector Data) {
	Reduce(&l.inside, binomialTree, l.leader, vector)
	if l.leads() {
		Allreduce(&l.across, Auto, vector)
	}
	Bcast(&l.inside, binomialTree, l.leader, vector)
}

func (l *levels) gather(blocks Data) {
	Gather(&l.inside, binomialTree, l.leader, l.ownBlocks(blocks))
	if l.leads() {
		binomial(&l.across, l.across.rootNode).up(&l.across, l.byNode(blocks))
	}
}

func (l *levels) scatter(blocks Data) {
	if l.leads() {
		binomial(&l.across, l.across.rootNode).down(&l.across, l.byNode(blocks))
	}
	Scatter(&l.inside, binomialTree, l.leader, l.ownBlocks(blocks))
}

func (l *levels) allgather(blocks Data) {
	Gather(&l.inside, binomialTree, l.leader, l.ownBlocks(blocks))
	if l.leads() {
		bruckGather(&l.across, l.byNode(blocks))
	}
	Bcast(&l.inside, binomialTree, l.leader, blocks)
}

func (l *levels) alltoall(block int) {
	own := (l.inside.parent.Size() - 1) * block
	Gatherv(&l.inside, l.leader, own, each(own))
	if l.leads() {
		withNode := func(node int) int { return l.inside.size * l.across.nodes.population(node, 1) * block }
		Alltoallv(&l.across, withNode, withNode)
	}
	Scatterv(&l.inside, l.leader, own, each(own))
}
