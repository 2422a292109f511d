// Package topology lays a run's ranks on a machine's network, and computes the
// links that a message crosses.
//
// A route has three parts: the link from the sender's NIC to its switch, the
// links between switches, and the link to the receiver's NIC. Fabric owns the
// first and last, and the path between two ranks of one node, which bypasses the
// network. A wiring (star, grid, tree or dragonfly) owns the middle.
//
// Links are numbered by arithmetic on their ends, so no route or link is stored
// and memory grows only with the ranks. Only the part of a machine that the
// run's routes can reach is numbered, which keeps a small run on a large machine
// small. Routing is static: a pair of ranks always takes the same route.
package topology
