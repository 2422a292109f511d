// Package manifest ties a skeleton folder to the program it was made from.
//
// A manifest is a JSON file at the folder's root. It holds a hash of each file
// on both sides: the skeleton's hashes reveal hand edits, and the original's
// reveal that the skeleton is stale. For each Go file it also holds the original
// line of every skeleton line, and a short fingerprint of the line as written.
// After a hand edit, a diff of the fingerprints tells which lines survived, so
// call sites keep naming the original's lines.
package manifest
