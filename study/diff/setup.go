package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goskel/skel/simulate/machine"
	"github.com/goskel/skel/simulate/trace"
)

func setupChanges(a, b *trace.Header) []Change {
	changes := []Change{}
	compare := func(what string, value func(*trace.Header) string) {
		if values := [2]string{value(a), value(b)}; values[0] != values[1] {
			changes = append(changes, Change{what, values})
		}
	}
	compare("program", func(h *trace.Header) string {
		if h.Skeleton {
			return "the skeleton of " + h.Program
		}
		return h.Program
	})
	compare("ranks", func(h *trace.Header) string { return fmt.Sprint(h.Ranks) })
	compare("arguments", func(h *trace.Header) string { return cmp.Or(strings.Join(h.Args, " "), "none") })
	compare("compute", func(h *trace.Header) string { return h.Compute })
	compare("seed", func(h *trace.Header) string { return fmt.Sprint(h.Seed) })
	compare("tags", func(h *trace.Header) string { return cmp.Or(strings.Join(h.Source.Tags, ","), "none") })
	compare("machine", func(h *trace.Header) string { return cmp.Or(h.Library, h.Machine.Name) })
	if a.Library == "" && b.Library == "" {
		for _, key := range machine.Keys() {
			compare(key, func(h *trace.Header) string {
				value, _ := h.Machine.Get(key) // The key is known.
				return value
			})
		}
		if a.Ranks == b.Ranks && a.Machine.Node.PlacementFile == b.Machine.Node.PlacementFile && !slices.Equal(a.Machine.Node.PlacementList, b.Machine.Node.PlacementList) {
			changes = append(changes, Change{a.Machine.Node.PlacementFile, edited})
		}
	}
	return append(changes, sourceChanges(a.Source.Hashes, b.Source.Hashes)...)
}

var edited = [2]string{"as it was", "edited"}

func sourceChanges(a, b map[string]string) (changes []Change) {
	if a == nil || b == nil {
		return nil
	}
	all := maps.Clone(a)
	maps.Copy(all, b)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch {
		case a[name] == "":
			changes = append(changes, Change{name, [2]string{"absent", "added"}})
		case b[name] == "":
			changes = append(changes, Change{name, [2]string{"present", "removed"}})
		case a[name] != b[name]:
			changes = append(changes, Change{name, edited})
		}
	}
	return changes
}
