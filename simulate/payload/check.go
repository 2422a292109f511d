package payload

import "fmt"

// These check a collective's buffers for both back ends of package mpi. A role is "send" or
// "receive", and an error goes on from the name of the call.

// CheckRoom reports a buffer that has fewer bytes.
func (b Buffer) CheckRoom(role string, bytes int) error {
	if b.Size < bytes {
		return fmt.Errorf("needs a %s buffer of %d elements, but it has %d", role, bytes/b.Type.Size(), b.Len())
	}
	return nil
}

// CheckDivisible reports a buffer that cannot be shared equally among that many ranks.
func (b Buffer) CheckDivisible(role string, ranks int) error {
	if b.Len()%ranks != 0 {
		return fmt.Errorf("cannot divide a %s buffer of %d elements among %d ranks", role, b.Len(), ranks)
	}
	return nil
}

// CheckPerRank reports a list that does not have an entry for each rank.
func CheckPerRank(name string, list []int, ranks int) error {
	if len(list) != ranks {
		return fmt.Errorf("has %d %s for %d ranks", len(list), name, ranks)
	}
	return nil
}

// CheckLayout reports blocks that are not one for each rank, or that lie outside b. An empty one may lie anywhere.
func (b Buffer) CheckLayout(role string, counts, offsets []int, ranks int) error {
	if err := CheckPerRank("counts", counts, ranks); err != nil {
		return err
	} else if err := CheckPerRank("offsets", offsets, ranks); err != nil {
		return err
	}
	length := b.Len()
	for rank, count := range counts {
		if offset := offsets[rank]; count < 0 || count > 0 && (offset < 0 || count > length-offset) {
			return fmt.Errorf("has count %d and offset %d for rank %d, outside the %s buffer of %d elements", count, offset, rank, role, length)
		}
	}
	return nil
}
