// Package why puts into words why a skeleton keeps a line or leaves it out, and which
// directives would let it leave out more.
package why
