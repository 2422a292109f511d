// Package std holds, in the packages below it, stand-ins for those names of the
// standard library that would block the thread or touch state of the whole
// process. Each has the path and name of the package it serves, and each
// stand-in the name, type and documented behaviour of its original; comments
// here say only what differs.
//
// The table in internal/launch/internal/rewrite/standins.go says which names
// are replaced.
package std
