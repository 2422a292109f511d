// Package slicer decides what a skeleton keeps, and remembers why.
//
// It walks the dependence graph backwards from the criteria, breadth first, so that the cause
// recorded for each node lies on a shortest chain to one of them. The code cites the
// slicing rules by the numbers that docs/slicing.md gives them.
//
// Only the criteria bear on the promise that a skeleton makes its original's calls. Merged
// versions, checks, reports and trip counts are extras: each is tried, and taken back if it
// would drag real work into the slice. See [Slice.Try].
package slicer
