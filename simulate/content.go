package simulate

import (
	"slices"

	"github.com/goskel/skel/simulate/trace"
)

// A part is what one member gives to a collective. It points into the member's
// own memory until that member leaves.
type part struct {
	data   []byte
	layout layout
}

// A layout says where each rank's block lies in a buffer.
type layout struct {
	block           int   // in bytes, when all are equal and in rank order
	counts, offsets []int // otherwise, in elements
	elementSize     int
}

func (l *layout) size(rank int) int {
	if l.counts == nil {
		return l.block
	}
	return l.counts[rank] * l.elementSize
}

func (l *layout) slice(data []byte, rank int) []byte {
	size := l.size(rank)
	switch {
	case size == 0:
		return nil // Its offset may be anything.
	case l.counts == nil:
		return data[rank*size:][:size]
	}
	return data[l.offsets[rank]*l.elementSize:][:size]
}

// digest identifies the sizes of the blocks, and returns their sum as well.
func (l *layout) digest() (digest uint64, total int) {
	for rank := range l.counts {
		total += l.size(rank)
	}
	return trace.CountsDetail(l.counts, l.elementSize), total
}

// give offers data as part number index of that many. A part without content is left out.
func (m *meeting) give(index, parts int, data []byte, l layout) {
	if data != nil {
		if m.parts == nil {
			m.parts = make([]*part, parts)
		}
		m.parts[index] = &part{data, l}
	}
}

// detach copies a part out of its giver's memory, which is about to change.
func (m *meeting) detach(index int) {
	if m.parts != nil && m.parts[index] != nil {
		p := m.parts[index]
		p.data = slices.Clone(p.data)
		p.layout.counts, p.layout.offsets = slices.Clone(p.layout.counts), slices.Clone(p.layout.offsets)
	}
}

// wanted reports whether there is content to put into buffer.
func (m *meeting) wanted(buffer []byte) bool { return m.parts != nil && buffer != nil }

// gather copies every member's whole part to its block of buffer.
func (m *meeting) gather(buffer []byte, l *layout) {
	if m.wanted(buffer) {
		for rank, p := range m.parts {
			if p != nil {
				copy(l.slice(buffer, rank), p.data)
			}
		}
	}
}

// transpose copies one rank's block of every part to the giver's block of buffer.
func (m *meeting) transpose(rank int, buffer []byte, l *layout) {
	if m.wanted(buffer) {
		for giver, p := range m.parts {
			if p != nil {
				copy(l.slice(buffer, giver), p.layout.slice(p.data, rank))
			}
		}
	}
}

// reduce returns the parts of the first count ranks, combined in rank order, so
// that every member gets the same bits whatever the timing. It returns nil if
// none has content. Only a Scan may ask for fewer ranks than it did before.
func (m *meeting) reduce(count int, keepPrefixes bool) []byte {
	for ; m.reduced < count; m.reduced++ {
		switch p := m.parts[m.reduced]; {
		case p == nil:
		case m.total == nil:
			m.total = slices.Clone(p.data)
		default:
			if keepPrefixes {
				m.total = slices.Clone(m.total)
			}
			m.terms.operator.Combine(m.terms.element, m.total, p.data)
		}
		m.parts[m.reduced] = nil
		if keepPrefixes {
			m.prefixes = append(m.prefixes, m.total)
		}
	}
	if keepPrefixes {
		return m.prefixes[count-1]
	}
	return m.total
}
