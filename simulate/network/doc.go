// Package network says how long data takes between two ranks.
//
// A Model knows nothing of MPI. It either gives a transfer's arrival time at
// once, as LogGP does, or, when that depends on traffic still to come, reports
// it later from an event of its own, which the engine interleaves with the
// others in time order.
package network
