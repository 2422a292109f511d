package simulate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/goskel/skel/simulate/collective"
	"github.com/goskel/skel/simulate/hashing"
	"github.com/goskel/skel/simulate/trace"
)

// A Comm is one rank's handle on a communicator.
type Comm struct {
	group *group
	owner *Rank
	busy  *Task // the task that is inside a collective on it
	rank  int32
}

// A group is what the members of a communicator share.
type group struct {
	id      int64 // as in the trace
	context int32 // of point-to-point messages; collectives use the next
	size    int
	members []int32 // their world ranks; nil if those equal their ranks here
	detail  uint64  // of the row that creates it

	nodes   *collective.Nodes // valid once grouped is set
	grouped bool

	entered  []int64    // how many collectives each member has begun
	meetings []*meeting // the collectives that some member has yet to finish
	finished int64      // how many came before those
}

func (e *engine) newGroup(id int64, size int, members []int32) *group {
	g := &group{id: id, context: int32(2 * len(e.groups)), size: size, members: members, entered: make([]int64, size)}
	g.detail = trace.CommDetail(id, members)
	e.groups = append(e.groups, g)
	return g
}

// deriveGroup makes a group whose first member is inside the collective that creates it.
func (e *engine) deriveGroup(size int, members []int32) *group {
	leader := &e.ranks[0]
	if members != nil {
		leader = &e.ranks[members[0]]
	}
	id := trace.CommID(leader.ID(), int64(leader.groupsLed), len(e.ranks))
	leader.groupsLed++
	return e.newGroup(id, size, members)
}

func isCollective(context int32) bool { return context&1 != 0 }

func (g *group) worldRank(rank int) int {
	if g.members == nil {
		return rank
	}
	return int(g.members[rank])
}

func (g *group) String() string {
	if g.id == 0 {
		return "the world"
	}
	return fmt.Sprintf("communicator %d", g.id)
}

// World returns the running task's handle on the communicator of all ranks.
func World() *Comm { return &running().rank.world }

// Rank returns the caller's rank in c.
func (c *Comm) Rank() int {
	c.checkQuery("rank")
	return int(c.rank)
}

// Size returns the number of ranks in c.
func (c *Comm) Size() int {
	c.checkQuery("size")
	return c.group.size
}

func (c *Comm) checkQuery(what string) {
	switch t := running(); {
	case t.rank.phase == beforeInit:
		t.fail(Misuse, "a communicator's %s is asked for before MPI is initialised", what)
	case c == nil || c.group == nil:
		t.fail(BadArgument, "the %s is asked of a communicator that this rank is not a member of", what)
	}
}

func (c *Comm) begin(op trace.Op) *Task {
	t := beginCall(op)
	t.checkComm(c)
	return t
}

func (t *Task) checkComm(c *Comm) {
	if c == nil || c.owner != t.rank {
		t.fail(BadArgument, "%v on a communicator that this rank is not a member of", t.call)
	}
}

// A founding is the state of a collective that creates communicators.
type founding struct {
	places   []place // Split: each member's choice, then its result
	placed   bool
	proposed map[uint64]proposal // Create: by digest of the list of ranks
	copied   *group              // Dup
}

type place struct {
	color, key int
	group      *group
	rank       int32
}

type proposal struct {
	by    int // how many of the listed ranks passed this list
	group *group
}

// Sizes of what MPI libraries exchange to create a communicator.
const (
	colorAndKeyBytes = 8
	contextBytes     = 4
)

// Dup returns a communicator with the same members, whose messages do not mix with c's.
func (c *Comm) Dup() *Comm {
	t := c.begin(trace.CommDup)
	m := c.join(t, terms{root: noRoot, block: noBlock})
	collective.Allreduce(c.member(), collective.Auto, collective.Even(1, contextBytes))
	f := m.founding()
	if f.copied == nil {
		f.copied = t.engine.deriveGroup(c.group.size, c.group.members)
	}
	return c.found(m, f.copied, c.rank)
}

// Split returns a communicator of the members that passed the same color, in
// order of key and then of rank; or nil for the color Undefined.
func (c *Comm) Split(color, key int) *Comm {
	t := c.begin(trace.CommSplit)
	if color < 0 && color != Undefined {
		t.fail(BadArgument, "comm_split with color %d, but a color is Undefined or at least 0", color)
	}
	m := c.join(t, terms{root: noRoot, block: noBlock})
	f := m.founding()
	if f.places == nil {
		f.places = make([]place, c.group.size)
	}
	own := &f.places[c.rank]
	own.color, own.key = color, key
	collective.Allgather(c.member(), collective.Auto, collective.Even(c.group.size, colorAndKeyBytes))
	if !f.placed {
		f.placed = true
		t.engine.split(c.group, f.places)
	}
	return c.found(m, own.group, own.rank)
}

// split fills in every member's place, once for all of them.
func (e *engine) split(parent *group, places []place) {
	order := make([]int, len(places))
	for rank := range order {
		order[rank] = rank
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(places[a].color, places[b].color), cmp.Compare(places[a].key, places[b].key), a-b)
	})
	for len(order) > 0 {
		color, size := places[order[0]].color, 1
		for size < len(order) && places[order[size]].color == color {
			size++
		}
		if color != Undefined {
			g := e.subgroup(parent, order[:size])
			for rank, old := range order[:size] {
				places[old].group, places[old].rank = g, int32(rank)
			}
		}
		order = order[size:]
	}
}

func (e *engine) subgroup(parent *group, ranks []int) *group {
	members := make([]int32, len(ranks))
	for i, rank := range ranks {
		members[i] = int32(parent.worldRank(rank))
	}
	return e.deriveGroup(len(members), members)
}

// Create returns a communicator of the listed ranks of c, in that order, or nil
// if the caller is not listed. Every member of c calls it, and those listed must
// pass the same list.
func (c *Comm) Create(ranks []int) *Comm {
	t := c.begin(trace.CommCreate)
	own, digest := -1, uint64(0)
	for i, rank := range ranks {
		if uint(rank) >= uint(c.group.size) {
			t.failRank(c, "with", rank)
		}
		if rank == int(c.rank) {
			if own >= 0 {
				t.fail(BadArgument, "comm_create lists rank %d twice", rank)
			}
			own = i
		}
		digest = hashing.Mix(digest, uint64(rank))
	}
	m := c.join(t, terms{root: noRoot, block: noBlock})
	f := m.founding()
	if own >= 0 {
		if f.proposed == nil {
			f.proposed = map[uint64]proposal{}
		}
		f.proposed[digest] = proposal{by: f.proposed[digest].by + 1}
	}
	collective.Allreduce(c.member(), collective.Auto, collective.Even(1, contextBytes))
	if own < 0 {
		return c.found(m, nil, 0)
	}
	p := f.proposed[digest]
	if p.by != len(ranks) {
		t.fail(MismatchedCollective, "mismatched collective: comm_create lists %s, but only %d of those %d passed the same list",
			describeRanks(slices.Sorted(slices.Values(ranks))), p.by, len(ranks))
	}
	if p.group == nil {
		p.group = t.engine.subgroup(c.group, ranks)
		f.proposed[digest] = p
	}
	return c.found(m, p.group, int32(own))
}

func (m *meeting) founding() *founding {
	if m.creation == nil {
		m.creation = new(founding)
	}
	return m.creation
}

// found ends a collective that gave the caller that rank in g, or no group.
func (c *Comm) found(m attendance, g *group, rank int32) *Comm {
	if g == nil {
		c.leave(m, trace.None, 0)
		return nil
	}
	c.leave(m, trace.None, g.detail)
	return &Comm{group: g, owner: c.owner, rank: rank}
}
