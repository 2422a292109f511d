// Package output writes a skeleton to a folder, as a module of its own.
//
// The folder holds the user's packages, a go.mod, a manifest, and one support
// folder with dependencies, adapters and the runtime. It builds offline and can
// be moved.
//
// Only a folder that is new, empty, or an earlier skeleton is ever written to,
// and a skeleton with hand edits only when forced. The new skeleton is written
// in full to a hidden folder before any of the old one moves, and a failure
// while the two are exchanged puts the old one back.
package output
