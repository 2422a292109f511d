package skel

import (
	"fmt"

	"github.com/goskel/skel/simulate/hashing"
)

// A Coin decides a branch, as the directive //skel:branch prob asks. Its n-th toss falls
// the same way on every rank, so ranks that come to the branch together stay together.
type Coin struct {
	// Name tells the program's coins apart.
	Name   string
	tosses uint64
	stream hashing.Stream
}

// Toss returns true with that probability.
func (c *Coin) Toss(probability float64) bool {
	if !(probability >= 0 && probability <= 1) {
		panic(fmt.Sprintf("%s: //skel:branch prob comes to %g, but a probability is from 0 to 1", c.Name, probability))
	}
	if c.tosses++; c.stream == 0 {
		c.stream = sharedStream(c.Name)
	}
	return c.stream.At(c.tosses) < probability
}
