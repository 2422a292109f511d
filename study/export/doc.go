// Package export turns a trace into a format that other tools read.
//
// Each format streams the trace, rank by rank. [File] adds what all share: the trace is checked
// whole before any output is begun, the output never replaces it, and half an export is never left.
package export
