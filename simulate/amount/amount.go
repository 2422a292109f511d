// Package amount writes numbers for people, in the engine's reports and in the studies' alike.
package amount

import "fmt"

// Count returns n with a noun whose plural ends in s: "1 rank", "4 ranks".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Bytes writes a size to three digits, such as "1.5 kB".
func Bytes(bytes float64) string {
	unit := "B"
	for _, larger := range []string{"kB", "MB", "GB", "TB", "PB"} {
		if bytes >= 999.5 {
			bytes, unit = bytes/1000, larger
		}
	}
	return fmt.Sprintf("%.3g %s", bytes, unit)
}
