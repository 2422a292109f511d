//go:build !(linux || darwin)

package payload

// reserve returns no mapping, so content-free buffers take real memory here.
func reserve() []byte { return nil }
