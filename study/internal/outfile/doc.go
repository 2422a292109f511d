// Package outfile checks the files that a command is about to write, so that a
// slip of the hand costs neither a long run nor a source file.
package outfile
