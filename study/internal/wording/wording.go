// Package wording holds the phrases that the studies' reports share.
package wording

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/goskel/skel/simulate/vtime"
)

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

// Seconds writes a time to three digits, such as "1.25ms".
func Seconds(seconds float64) string {
	if seconds < 0 {
		return "-" + Seconds(-seconds)
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", seconds), 64)
	return vtime.FromSeconds(rounded).String()
}

// Percent writes a share, with a decimal where it is small.
func Percent(share float64) string {
	if math.Abs(share) < 0.0995 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Printable keeps names from a file from sending commands to a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
