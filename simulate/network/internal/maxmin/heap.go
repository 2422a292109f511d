package maxmin

// A flowHeap is a link's own flows, as a binary min-heap by finish.
type flowHeap []ownFlow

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
	for child := 2*at + 1; child < end; child = 2*at + 1 {
		if child+1 < end && heap[child+1].finish < heap[child].finish {
			child++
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
	for at > 0 && entry.finish < h[(at-1)/2].finish {
		h.put(at, h[(at-1)/2])
		at = (at - 1) / 2
	}
	h.put(at, entry)
}

func (h flowHeap) put(at int, entry ownFlow) {
	h[at] = entry
	entry.flow.at = int32(at)
}
