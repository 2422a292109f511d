//go:build !linux

package process

// ownPages returns the memory that it cannot swap by remapping, which here is all.
func ownPages(memory []byte) (rest [][]byte) { return [][]byte{memory} }
