// Package collective holds the point-to-point algorithms behind MPI's
// collectives.
//
// An algorithm is the sequence of sends and receives of one member, right for
// any number of members. It names peers and sizes only. The engine moves the
// content apart from it, relying on one guarantee: when an algorithm returns, a
// chain of messages has reached this member from everyone whose data it needs.
// So results do not depend on the algorithm, and a member with a content-free
// buffer can relay for members with real ones.
package collective
