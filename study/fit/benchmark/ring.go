package benchmark

const cacheLine = 64

// A ring hands out buffers of one size in turn. Two in a row never overlap.
type ring struct {
	memory    []byte
	at, bytes int
}

// ringBytes is how much memory buffers of that size go round. It grows with them, as a
// program's data does with its messages, until it is more than a core's own caches hold.
func ringBytes(bytes int) int {
	const buffers, pastCaches = 16, 4 << 20
	return max(2*wholeLines(bytes), min(buffers*wholeLines(bytes), pastCaches))
}

func wholeLines(bytes int) int { return (bytes + cacheLine - 1) / cacheLine * cacheLine }

// resize changes the size of the buffers, and stays at the current one if there is room.
func (r *ring) resize(bytes int) {
	if r.bytes = bytes; bytes > longestWarmUp || r.at+bytes > ringBytes(bytes) {
		r.at = 0
	}
}

func (r *ring) current() []byte { return r.memory[r.at : r.at+r.bytes] }

func (r *ring) advance() []byte {
	if r.at += wholeLines(r.bytes); r.at+r.bytes > ringBytes(r.bytes) {
		r.at = 0
	}
	return r.current()
}
