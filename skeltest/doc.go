// Package skeltest asserts, in an ordinary Go test, that MPI programs communicate alike.
//
//	func TestSkeleton(t *testing.T) {
//		skeltest.MatchesSkeleton(t, "./solver", skeltest.Fresh, skeltest.Options{Ranks: 4})
//	}
//
// A program is named as on skel's command line: the folder or import path of a
// main package, or a skeleton's folder. It is built for skel's simulator and runs
// in a process of its own, so the test needs the go command but no MPI. It runs
// in the test's folder, with no standard input and no time charged for
// computation, and what it writes to files is discarded.
//
// An assertion that fails marks the test as failed, prints the first difference
// with its source lines, and returns false. Comparing no call at all is a
// failure. Assertions share no state, and may run in parallel tests.
package skeltest
