// Package summary says what a call does when its body is not analysed (slicing rule 6).
//
// The default, [Unknown], is safe for any function: it reads, changes, keeps and returns whatever
// its arguments reach, calls back any function or exported method that it finds there, has hidden
// state, and uses the file system. Three sources take some of that back.
//
//   - standard.txt holds what the standard library's functions do to memory, and which methods they
//     call. The command in the folder derive works it out from their source.
//   - model.go adds what the source cannot show: which calls print, wait or end the run, and in what
//     way they use files. It names each function in full, and a test holds it to the source.
//   - dependency.go sums up a package that is too costly to analyse, by what its source refers to.
//
// A function that none of them lists, as one that a later Go adds, has the default.
package summary

//go:generate go run ./derive standard.txt
