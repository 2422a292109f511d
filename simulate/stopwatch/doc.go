// Package stopwatch times the cost regions of an original while it runs in the simulator.
//
// The program calls in where its skeleton would charge for a region. All of a task's host time
// from there to its next such call belongs to that region, so the little between
// two regions goes to the first.
//
// A Gate keeps any timing off a core that is shared, as with another guest of the host. A second
// hardware thread competes for the execution units. That slows a kernel which keeps them busy, but not
// one which waits for its own last result, whereas a change of clock rate slows both alike. So the
// gauge compares the ratio of the two with the lowest that it has seen. It misses a core that
// was never free, and work that only takes memory bandwidth.
package stopwatch
