// Package wording holds the phrases that the studies' reports share.
package wording

import (
	"fmt"
	"strings"

	"github.com/goskel/skel/simulate/vtime"
)

// Count returns n with a noun whose plural ends in s: "1 rank", "4 ranks".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins items as a sentence would: "a", "a and b", "a, b and c".
func List(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Indent sets off a block of text, and ends it with one newline.
func Indent(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n    ") + "\n"
}

// Partial says that a trace is of a run that was interrupted at that time.
func Partial(name string, end vtime.Time) string {
	return fmt.Sprintf("%s is partial: its run was interrupted after %v of simulated time", name, end)
}

// Stale says that the skeleton in dir is older than these files of its original.
func Stale(dir string, changed []string) string {
	const most = 5
	if len(changed) > most {
		changed = append(changed[:most:most], fmt.Sprint(len(changed)-most, " more"))
	}
	return fmt.Sprintf("%s is stale: the original's %s changed after it was extracted; run skel extract again", dir, List(changed))
}
