// Package generate makes random MPI programs that end normally, for package proof to check.
//
// A program grows from a grammar of Go fragments with holes (expand.go lists them). A fragment
// offers its variables, fields and elements to the blocks inside it as places, and its exits as
// jumps, so that any statement may write through any alias or leave any construct around it.
//
// Every place is live or dead. Live values end in message sizes. Dead values may be computed
// from live ones but never the reverse, end in payloads and prints, and carry marker literals
// that the skeleton must lack. Most fragments serve in both roles, and so do their helpers.
//
// These rules keep the programs sound:
//
//   - Ranks talk to each other only in blocks that all of them run alike. Elsewhere a size is
//     shown by a broadcast on a communicator of one rank.
//   - No expression writes a variable that its statement reads, since Go leaves that order open.
//   - Loop counters cannot be assigned, and goroutines are joined or hold a lock.
//   - Nothing dead runs under a recover or decides a trip count. It decides a branch only by way
//     of floating-point arithmetic, as payload does. Dead messages differ from
//     live ones in a constant tag, or in an element type other than byte.
package generate
