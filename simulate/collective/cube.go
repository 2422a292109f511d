package collective

import "math/bits"

// A cube is one member's place in a hypercube, whose corners are the largest
// power of two that the members can fill. Each of the first corners stands for a
// pair of neighbours, of which the second is a guest: it hands its data to its
// host before the rounds, and gets the result after them.
type cube struct {
	size    int
	origin  int // the member at corner 0
	corners int
	pairs   int
	// mirrored reverses the bits of each corner's number. The longest messages of
	// halving and doubling then go between neighbours, which may share a node.
	mirrored bool

	corner      int
	guest, host bool
}

func floorPowerOfTwo(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

func hypercube(m Member, origin int, mirrored bool) cube {
	c := cube{size: m.Size(), origin: origin, corners: floorPowerOfTwo(m.Size()), mirrored: mirrored}
	c.pairs = c.size - c.corners
	position := (m.Rank() - origin + c.size) % c.size
	c.corner = c.mirror(max(position/2, position-c.pairs))
	if position < 2*c.pairs {
		c.host, c.guest = position%2 == 0, position%2 == 1
	}
	return c
}

func (c *cube) mirror(corner int) int {
	if !c.mirrored {
		return corner
	}
	return int(bits.Reverse32(uint32(corner)) >> (32 - bits.TrailingZeros(uint(c.corners))))
}

// before counts the members that the first corners stand for.
func (c *cube) before(corners int) int { return corners + min(corners, c.pairs) }

// rank returns the member at a corner.
func (c *cube) rank(corner int) int { return (c.origin + c.before(c.mirror(corner))) % c.size }

// mate returns a guest's host, or a host's guest.
func (c *cube) mate() int {
	if c.guest {
		return c.rank(c.corner)
	}
	return (c.rank(c.corner) + 1) % c.size
}

// byCorner regroups a piece for each member into a piece for each corner of a plain cube.
func (c *cube) byCorner(pieces run) run {
	return func(first, count int) int { return pieces(c.before(first), c.before(first+count)-c.before(first)) }
}

// guestBytes returns the size of the guest's block, to a guest or host in a plain cube.
func (c *cube) guestBytes(blocks Data) int {
	if !c.guest && !c.host {
		return 0
	}
	return blocks.item(c.rank(c.corner) + 1)
}

// foldIn passes bytes from each guest to its host.
func (c *cube) foldIn(m Member, bytes int) {
	if c.guest {
		m.Send(c.mate(), bytes)
	} else if c.host {
		m.Recv(c.mate(), bytes)
	}
}

// foldOut passes bytes from each host to its guest.
func (c *cube) foldOut(m Member, bytes int) {
	if c.guest {
		m.Recv(c.mate(), bytes)
	} else if c.host {
		m.Send(c.mate(), bytes)
	}
}

// halve leaves each corner with its own piece, combined over all: in each round
// it gives away half of the pieces that it still answers for.
func (c *cube) halve(m Member, pieces run) {
	for half := c.corners / 2; half > 0 && !c.guest; half /= 2 {
		peer, own := c.rank(c.corner^half), c.corner&^(half-1)
		m.Exchange(peer, pieces(own^half, half), peer, pieces(own, half))
	}
}

// double leaves each corner with every corner's piece: in each round it swaps all that it holds.
func (c *cube) double(m Member, pieces run) {
	for held := 1; held < c.corners && !c.guest; held *= 2 {
		peer, own := c.rank(c.corner^held), c.corner&^(held-1)
		m.Exchange(peer, pieces(own, held), peer, pieces(own^held, held))
	}
}

// collect is double for corner 0 alone.
func (c *cube) collect(m Member, pieces run) {
	for held := 1; held < c.corners && !c.guest; held *= 2 {
		peer := c.rank(c.corner ^ held)
		if c.corner&held != 0 {
			m.Send(peer, pieces(c.corner, held))
			return
		}
		m.Recv(peer, pieces(c.corner+held, held))
	}
}
