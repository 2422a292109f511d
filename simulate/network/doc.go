// Package network says how long data takes between two ranks, over the links of
// package topology, and counts the bytes on each link.
//
// A Model knows nothing of MPI. Under loggp a transfer takes its size over its
// slowest link's bandwidth, so its arrival is known at once. Under flow that depends
// on traffic still to come, and the model reports it later from an event of its own,
// which the engine interleaves with the others in time order.
//
// Costs that are piecewise by size only start a transfer later, or change how much of its
// links' time it takes. A pair's latency stays constant, and so do the models' bounds.
//
// # Link sharing
//
// A flow waits for its path's latency, and then moves at its max-min fair rate: each
// flow has a full link, its bottleneck, on which no other flow is faster. Solving for
// all connected flows at each event would be quadratic, so package maxmin repairs the
// solution only where it has changed.
//
//  1. A link owns the flows whose bottleneck it is. They have one rate, the link's
//     level, and one virtual clock that counts the bytes each has moved, so a change
//     of level touches none of them. On the other links of their routes they are
//     guests, in one bundle for each owner. All events of an instant are handled
//     before rates are solved for.
//  2. A new flow goes to the link that seems to offer it least. A link is queued when
//     its load changes, if it owns flows or is overloaded.
//  3. A queued link finds the level that fills it when no guest is faster than that.
//     It takes over the guests that were, and tells the links that its own flows
//     cross, which queues them by rule 2.
//  4. An owner with many bundles reserves twice its level for each, wherever a link can
//     spare that, and stops telling that link. The reservation ends when the level
//     passes it or the link fills up. So one more sender in a gather of thousands
//     touches only its own route and the few links near the root.
//  5. In exact arithmetic rules 2 and 3 fix the lowest level first, then the next, and
//     so on. Rounding could keep them going, so their steps are capped. Past the cap,
//     the connected flows are solved from scratch by progressive filling.
//
// Rates within one part in 10^10 count as equal, and a flow ends on the nearest
// picosecond. Nothing depends on addresses or map order, so a run repeats exactly.
//
// The work for an event grows with the number of levels that it changes. The worst
// case is a large all-to-all that has all its messages under way at once, each
// starting or ending at its own time: every event then changes every level.
package network
