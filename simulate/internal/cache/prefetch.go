//go:build amd64 || arm64

package cache

// fetch asks for size bytes from start on.
func fetch(start, size uintptr)

// goroutine returns where the runtime keeps the calling goroutine.
func goroutine() uintptr
