// Package compare finds the first MPI call in which two traces differ, and
// measures how far apart they are.
//
// Two calls are the same when they agree in op, communicator, peer, tag, size
// and the trace's digest of further arguments. Times never count, nor does the
// number of failed polls in a row. Sites count when either trace is a
// skeleton's, since a skeleton promises to keep them; two originals may
// communicate alike from different lines.
//
// How much order can be expected depends on the runs. If both charged nothing
// for computation and had the same machine, seed and jitter, they had the same
// timing, and each rank's calls must come in the same order. Otherwise timing
// decides how a rank's tasks interleave and are numbered, and whether a poll
// fails before it succeeds. Then each task must have a twin with the same calls.
//
// A [Distance] ignores order. It counts each rank's calls and bytes at each site
// and to each peer, and adds up the absolute differences, so that too much in
// one place never makes up for too little in another.
//
// Traces are read as streams, a rank at a time. Memory grows with the tasks of
// one rank, and for a distance with the sites and the pairs of ranks that
// differ, but not with the calls.
package compare
