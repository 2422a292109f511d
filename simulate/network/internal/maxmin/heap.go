package maxmin

// A flowHeap is a link's own flows, as a min-heap by finish.
type flowHeap []ownFlow

// fanOut is wide since each level that an entry moves costs a write to a distant flow.
const fanOut = 4

type ownFlow struct {
	finish float64 // the owner's virtual time at which the flow ends
	flow   *flow
}

func (h *flowHeap) push(entry ownFlow) {
	*h = append(*h, entry)
	h.raise(len(*h)-1, entry)
}

func (h *flowHeap) remove(at int) {
	end := len(*h) - 1
	last := (*h)[end]
	*h = (*h)[:end]
	if at == end {
		return
	}
	heap := *h
	for first := fanOut*at + 1; first < end; first = fanOut*at + 1 {
		child := first
		for sibling := first + 1; sibling < min(first+fanOut, end); sibling++ {
			if heap[sibling].finish < heap[child].finish {
				child = sibling
			}
		}
		if heap[child].finish >= last.finish {
			break
		}
		heap.put(at, heap[child])
		at = child
	}
	heap.raise(at, last)
}

// raise puts entry at or above position at.
func (h flowHeap) raise(at int, entry ownFlow) {
	for at > 0 && entry.finish < h[(at-1)/fanOut].finish {
		h.put(at, h[(at-1)/fanOut])
		at = (at - 1) / fanOut
	}
	h.put(at, entry)
}

func (h flowHeap) put(at int, entry ownFlow) {
	h[at] = entry
	entry.flow.at = int32(at)
}
