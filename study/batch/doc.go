// Package batch builds a program once, and simulates it at many points: side by side within a
// budget of cores and memory, and only where no stored result serves.
//
// A result's file is named by a hash of its code, machine and arguments, and appears whole or not at all. So
// a batch may be killed at any moment, and any number of processes may share a folder with no lock.
//
// The runs of a batch have no input, their output is dropped, and what they write to files is discarded.
package batch
