// Package scenario reads and writes a proof.Case as one txtar file, and its test runs every
// such file in testdata/scenarios. docs/testing.md describes the format.
package scenario
