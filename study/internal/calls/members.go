package calls

import (
	"context"
	"maps"
	"slices"

	"github.com/goskel/skel/simulate/trace"
)

// Members returns the world ranks that use each communicator, in rising order. A trace does not
// tell their order within it.
func Members(ctx context.Context, t *trace.Reader) (map[int64][]int32, error) {
	members := map[int64][]int32{}
	var row trace.Row
	for rank := range t.Header.Ranks {
		used, last := map[int64]bool{0: true}, int64(0)
		cursor := t.Cursor(rank)
		for cursor.Next(&row) {
			if row.Comm != last && row.Comm != trace.None {
				used[row.Comm], last = true, row.Comm
			}
		}
		if err := cursor.Err(); err != nil {
			return nil, err
		} else if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, comm := range slices.Sorted(maps.Keys(used)) {
			members[comm] = append(members[comm], int32(rank))
		}
	}
	return members, nil
}
