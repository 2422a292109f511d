package collective

// Sizes gives the bytes that belong to each rank.
type Sizes func(rank int) int

// Data is a row of items that no algorithm splits: the elements of a vector, or
// one block for each member.
type Data struct {
	count, size int
	sizes       Sizes // nil if all have that size
}

// Even returns count items of that many bytes each.
func Even(count, size int) Data { return Data{count: count, size: size} }

// Uneven returns count items, each with its own size.
func Uneven(count int, sizes Sizes) Data { return Data{count: count, sizes: sizes} }

func (d Data) bytes() int { return d.between(0, d.count) }

func (d Data) item(index int) int { return d.between(index, index+1) }

// between returns the bytes of the items from first up to end.
func (d Data) between(first, end int) (bytes int) {
	if d.sizes == nil {
		return (end - first) * d.size
	}
	for item := first; item < end; item++ {
		bytes += d.sizes(item)
	}
	return bytes
}

// A run gives the bytes in count consecutive pieces of some data. After the last piece comes the first.
type run func(first, count int) int

// cut divides d into that many pieces, whose numbers of items differ by at most one.
func (d Data) cut(pieces int) run {
	return func(first, count int) int {
		start := func(piece int) int { return piece*(d.count/pieces) + min(piece, d.count%pieces) }
		if wrapped := first + count - pieces; wrapped > 0 {
			return d.between(start(first), d.count) + d.between(0, start(wrapped))
		}
		return d.between(start(first), start(first+count))
	}
}

// whole is the run for a pattern in which every message carries the same bytes.
func whole(bytes int) run { return func(int, int) int { return bytes } }
