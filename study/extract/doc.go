// Package extract takes a program from its source to a skeleton folder.
//
// The steps run in the order that fails soonest and loses nothing: load the
// program, check that the folder may be written, slice, and only then write.
package extract
