// Package collective holds the point-to-point algorithms behind MPI's
// collectives, and the choice among them.
//
// An algorithm is the sequence of sends and receives of one member, right for
// any number of members. It names peers and sizes only. The engine moves the
// content apart from it, relying on one guarantee: when an algorithm returns, a
// chain of messages has reached this member from everyone whose data it needs.
// That is why an empty message is never left out. So results do not depend on
// the algorithm, and a member with a content-free buffer can relay for members
// with real ones.
//
// The algorithms are built from a few patterns, each in its own file: a binomial
// tree, a hypercube, rounds of shifts, direct messages, and a split into the
// members of each node and their leaders. operations.go puts them together, and
// choice.go says which one a call gets by default.
package collective
