// Package skel is what a generated skeleton calls in place of the code that was
// removed: Compute charges its time, and Buffer stands in for its data. The rest
// keeps the expressions for trip counts short and safe.
package skel
