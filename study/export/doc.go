// Package export turns a trace into a format that other tools read.
//
// A format is a function that streams a trace to a writer, so memory does not
// grow with the number of calls. [File] adds what all formats share: the trace
// is checked whole before any output is begun, and the output never replaces it.
package export
