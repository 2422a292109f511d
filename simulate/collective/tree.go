package collective

// A tree is one member's place in a binomial tree. Positions count from the
// root, and the subtree at position p covers p up to p plus its lowest set bit.
type tree struct {
	size, root int
	position   int
	span       int // a power of two: the subtree's size if no rank were missing
}

func binomial(m Member, root int) tree {
	t := tree{size: m.Size(), root: root}
	t.position = (m.Rank() - root + t.size) % t.size
	for t.span = 1; t.span < t.size && t.position&t.span == 0; {
		t.span *= 2
	}
	return t
}

// rank returns the member that many positions after this one.
func (t tree) rank(offset int) int { return (t.position + offset + t.root) % t.size }

// members counts the subtree of that span which starts offset positions on.
func (t tree) members(offset, span int) int { return min(span, t.size-t.position-offset) }

// down passes data from the root to the leaves. A message carries the pieces of the subtree it goes to.
func (t tree) down(m Member, pieces run) {
	if t.position != 0 {
		m.Recv(t.rank(-t.span), pieces(t.rank(0), t.members(0, t.span)))
	}
	for child := t.span / 2; child > 0; child /= 2 {
		if n := t.members(child, child); n > 0 {
			m.Send(t.rank(child), pieces(t.rank(child), n))
		}
	}
}

// up is the reverse of down.
func (t tree) up(m Member, pieces run) {
	for child := 1; child < t.span; child *= 2 {
		if n := t.members(child, child); n > 0 {
			m.Recv(t.rank(child), pieces(t.rank(child), n))
		}
	}
	if t.position != 0 {
		m.Send(t.rank(-t.span), pieces(t.rank(0), t.members(0, t.span)))
	}
}
