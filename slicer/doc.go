// Package slicer decides what a skeleton keeps, and remembers why.
//
// It walks the dependence graph backwards from the criteria, breadth first, so that the cause
// recorded for each node lies on a shortest chain to one of them. The code cites these rules
// by number; docs/slicing.md explains them to users.
//
//  1. The criteria are every MPI call with its peer, tag, root, communicator and size, and
//     every clock reading, sleep, goroutine start and synchronisation. Payload is not one.
//  2. Shape is not content: a slice's length is apart from its elements, a map's keys from its
//     values, and each field of a struct from the others.
//  3. Dependences cross ranks: received content needs the content of every send that can match.
//  4. Helpers are sliced per use, and get a second version where one would keep needless work.
//  5. A check that only ends the run in failure stays if it needs nothing but kept values.
//     Under a recover, whatever may panic is a criterion.
//  6. Library calls are summarised. Printing goes, but for reports of the program's timers.
//  7. A buffer whose content is not needed takes no memory.
//  8. The output is a person's program. That is the work of package skeleton.
//
// Only the criteria bear on the promise that a skeleton makes its original's calls. Merged
// versions, checks, reports and trip counts are extras: each is tried, and taken back if it
// would drag real work into the slice. See [Slice.Try].
package slicer
