//go:build !amd64 && !arm64

package goroutine

import (
	"bytes"
	"runtime"
	"strconv"
)

// Current returns the caller's ID: the number at the head of its stack trace.
func Current() ID {
	var head [32]byte
	number, _ := strconv.ParseUint(string(bytes.Fields(head[:runtime.Stack(head[:], false)])[1]), 10, 64)
	return ID(number)
}
