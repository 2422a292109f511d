// Package run simulates a program, an original or a skeleton, once.
//
// All that can be wrong with the request is found before the program is built:
// the machine first, then the memory for the ranks, then the program,
// then the files to be written.
package run
