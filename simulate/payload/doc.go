// Package payload is the content of messages: typed views of programs' slices,
// the reduction operators, and the scratch mapping.
//
// The scratch mapping is one huge reservation of address space. A slice into it
// has a length but no content worth keeping, and costs no memory until it is
// written. Skeletons use such slices where only a size matters, and nothing
// here copies to or from one.
package payload
