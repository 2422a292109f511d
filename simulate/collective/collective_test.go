package collective

import (
	"fmt"
	"iter"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/require"
)

// A cluster runs an algorithm with no buffering at all, the hardest case for
// deadlock, and tracks whose data can have reached whom.
type cluster struct {
	t        *testing.T
	members  []*member
	messages int
}

type member struct {
	*cluster
	rank           int
	heardFrom      uint64 // a bit for each rank
	sent, received int    // bytes
	out, in        *half
	yield          func(struct{}) bool
}

type half struct {
	peer, bytes int
	heardFrom   uint64
}

func (m *member) Rank() int            { return m.rank }
func (m *member) Size() int            { return len(m.members) }
func (m *member) Send(to, bytes int)   { m.block(&half{to, bytes, m.heardFrom}, nil) }
func (m *member) Recv(from, bytes int) { m.block(nil, &half{from, bytes, 0}) }

func (m *member) Exchange(to, sendBytes, from, recvBytes int) {
	m.block(&half{to, sendBytes, m.heardFrom}, &half{from, recvBytes, 0})
}

func (m *member) block(out, in *half) {
	for m.out, m.in = out, in; m.out != nil || m.in != nil; {
		m.yield(struct{}{})
	}
}

func run(t *testing.T, size int, algorithm func(Member)) *cluster {
	c := &cluster{t: t}
	var resumes []func() (struct{}, bool)
	for rank := range size {
		m := &member{cluster: c, rank: rank, heardFrom: 1 << rank}
		resume, _ := iter.Pull(func(yield func(struct{}) bool) {
			m.yield = yield
			algorithm(m)
		})
		c.members, resumes = append(c.members, m), append(resumes, resume)
	}
	for {
		blocked := false
		for _, resume := range resumes {
			_, waiting := resume()
			blocked = blocked || waiting
		}
		if !blocked {
			return c
		}
		require.True(t, c.pairUp(), "deadlock")
	}
}

func (c *cluster) pairUp() (paired bool) {
	for _, from := range c.members {
		if from.out == nil {
			continue
		}
		if to := c.members[from.out.peer]; to.in != nil && to.in.peer == from.rank {
			require.Equal(c.t, from.out.bytes, to.in.bytes)
			to.heardFrom |= from.out.heardFrom
			from.sent, to.received = from.sent+from.out.bytes, to.received+to.in.bytes
			from.out, to.in, paired = nil, nil, true
			c.messages++
		}
	}
	return paired
}

func TestAlgorithmsCarryEveryonesData(t *testing.T) {
	const block = 10
	uneven := func(rank int) int { return rank * 7 % 5 }
	for n := 1; n <= 33; n++ {
		t.Run(fmt.Sprint(n, " ranks"), func(t *testing.T) {
			everyone, rounds, total := uint64(1)<<n-1, bits.Len(uint(n-1)), 0
			for rank := range n {
				total += uneven(rank)
			}
			// check asserts the count of messages, and that each member got what it needs:
			// word from certain ranks, and at least so many bytes.
			check := func(name string, messages int, algorithm func(Member), needs func(rank int) (uint64, int)) {
				c := run(t, n, algorithm)
				require.Equal(t, messages, c.messages, name)
				for _, m := range c.members {
					ranks, bytes := needs(m.rank)
					require.Equal(t, ranks, m.heardFrom&ranks, "%s, rank %d", name, m.rank)
					if ranks&^(1<<m.rank) != 0 {
						require.GreaterOrEqual(t, m.received, bytes, "%s, rank %d", name, m.rank)
					}
				}
			}
			all := func(bytes int) func(int) (uint64, int) { return func(int) (uint64, int) { return everyone, bytes } }

			core := 1 << (bits.Len(uint(n)) - 1)
			check("barrier", n*rounds, Barrier, all(0))
			check("allreduce", core*(bits.Len(uint(core))-1)+2*(n-core), func(m Member) { Allreduce(m, block) }, all(block))
			check("allgather", n*rounds, func(m Member) { Allgather(m, block) }, all((n-1)*block))
			check("alltoall", n*(n-1), func(m Member) { Alltoall(m, block) }, all((n-1)*block))
			check("scan", n*rounds-(1<<rounds-1), func(m Member) { Scan(m, block) }, func(r int) (uint64, int) { return 1<<r - 1, block })
			check("allgatherv", n*rounds, func(m Member) { Allgatherv(m, uneven) }, func(r int) (uint64, int) { return everyone, total - uneven(r) })
			check("reduce_scatter", n*(n-1), func(m Member) { ReduceScatter(m, uneven) }, func(r int) (uint64, int) { return everyone, (n - 1) * uneven(r) })

			for _, root := range []int{0, n / 2, n - 1} {
				fromRoot := func(int) (uint64, int) { return 1 << root, block }
				atRoot := func(bytes int) func(int) (uint64, int) {
					return func(r int) (uint64, int) {
						if r != root {
							return 0, 0
						}
						return everyone, bytes
					}
				}
				check("bcast", n-1, func(m Member) { Bcast(m, root, block) }, fromRoot)
				check("scatter", n-1, func(m Member) { Scatter(m, root, block) }, fromRoot)
				check("scatterv", n-1, func(m Member) { Scatterv(m, root, uneven(m.Rank()), uneven) }, func(r int) (uint64, int) { return 1 << root, uneven(r) })
				check("reduce", n-1, func(m Member) { Reduce(m, root, block) }, atRoot(block))
				check("gather", n-1, func(m Member) { Gather(m, root, block) }, atRoot((n-1)*block))
				check("gatherv", n-1, func(m Member) { Gatherv(m, root, uneven(m.Rank()), uneven) }, atRoot(total-uneven(root)))

				for _, m := range run(t, n, func(m Member) { Scatter(m, root, block) }).members {
					if m.rank != root {
						require.Equal(t, block, m.received-m.sent, "scatter leaves one block at rank %d", m.rank)
					}
				}
			}
		})
	}
}
