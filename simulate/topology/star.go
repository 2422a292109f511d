package topology

import "github.com/goskel/skel/simulate/vtime"

// A star is one switch, so it has no links of its own.
type star struct{}

func (star) links() int                                    { return 0 }
func (star) route(_, _ port, _ uint64, into []Link) []Link { return into }
func (star) latency(_, _ port, _ uint64) vtime.Time        { return 0 }
func (star) bandwidth(Link) float64                        { return 0 }
func (star) ends(Link) (from, to string)                   { return "", "" }
func (star) switchOf(int) string                           { return "switch 0" }
