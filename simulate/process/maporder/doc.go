// Package maporder ranges over maps in an order that depends only on the run's
// seed, the rank and the keys.
//
// A loop takes a snapshot of the keys and visits them by ascending seeded hash,
// looking each up as it comes. So, as Go allows, an entry removed during the
// loop is not produced, and one added during it is skipped.
//
// A key that holds a pointer or channel has nothing repeatable to hash. Its
// place in the map's history of insertions stands in for its addresses (history.go).
//
// A worklist takes one key at a time, and would waste each snapshot. When that has
// happened, its map gets an index, which the program's insertions and deletions keep up
// to date (worklist.go, index.go). A loop gives the same keys with an index as without.
package maporder
