//go:build !amd64 && !arm64

package cache

func fetch(start, size uintptr) {}

func goroutine() uintptr { return 0 }
