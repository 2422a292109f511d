package compare

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// mostEntries is how many sites, and how many pairs, a table shows.
const mostEntries = 5

// String returns a table of the totals and of the entries that differ most, ending in a newline.
func (d Distance) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%s -> %s\tcalls\tbytes\n", d.Names[0], d.Names[1])
	d.Sites.write(table, "all calls")
	if d.Pairs.Total != (Traffic{}) {
		d.Pairs.write(table, "all sends")
	}
	table.Flush()

	// The rows that have no numbers are padded too, to keep the columns whole.
	var trimmed strings.Builder
	for line := range strings.Lines(text.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}

func (b Breakdown) write(table io.Writer, title string) {
	fmt.Fprintf(table, "%s\t%v\t%v\n", title, b.Total.Calls, b.Total.Bytes)
	shown := min(len(b.Differing), mostEntries)
	for _, e := range b.Differing[:shown] {
		fmt.Fprintf(table, "  %s\t%v\t%v\n", e.Name, e.Calls, e.Bytes)
	}
	if more := len(b.Differing) - shown; more > 0 {
		fmt.Fprintf(table, "  and %d more\t\t\n", more)
	}
}

// String returns both counts and how far apart they are, as in "36 -> 48 (+33.4%)".
// The sign is ± if some of what was added up rose and some fell.
func (a Amount) String() string {
	var change string
	switch net := a.Counts[1] - a.Counts[0]; {
	case a.Apart == 0:
		change = "same"
	case a.Counts[0] == 0:
		change = "new"
	case net == a.Apart:
		change = "+" + a.Relative().String()
	case net == -a.Apart:
		change = "-" + a.Relative().String()
	default:
		change = "±" + a.Relative().String()
	}
	return fmt.Sprintf("%d -> %d (%s)", a.Counts[0], a.Counts[1], change)
}
