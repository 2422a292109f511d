package cache

import "unsafe"

// A Coroutine lists the scattered memory that resuming an iter.Pull coroutine touches. The
// addresses are guesses about the Go runtime, and a wrong one only wastes a request.
type Coroutine struct {
	closures  [4]uintptr
	goroutine uintptr
	stack     uintptr
}

// Start notes the two functions of the calling coroutine, and the variables that they share.
//
//go:nocheckptr
func (c *Coroutine) Start(next func() (struct{}, bool), yield func(struct{}) bool) {
	closure := *(**[3]uintptr)(unsafe.Pointer(&next))
	c.closures = [...]uintptr{address(closure), closure[1], closure[2], *(*uintptr)(unsafe.Pointer(&yield))}
	c.goroutine = goroutine()
}

// Suspend notes how deep the calling coroutine's stack is.
func (c *Coroutine) Suspend() {
	var top byte
	c.stack = address(&top)
}

// Fetch asks for all that was noted.
func (c *Coroutine) Fetch() {
	const goroutineSize, calleeFrames, callerFrames = 384, 128, 640
	for _, closure := range c.closures {
		fetch(closure, 1)
	}
	fetch(c.goroutine, goroutineSize)
	fetch(c.stack-calleeFrames, calleeFrames+callerFrames)
}
