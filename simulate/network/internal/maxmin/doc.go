// Package maxmin moves flows over shared links, each at its max-min fair rate.
// The comment of package network explains the method, and numbers its rules.
package maxmin
