package space

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MaxValues is the most that one axis may have.
const MaxValues = 100_000

// An Axis is one thing that varies.
type Axis struct {
	// Name is Ranks, Machine, Seed, a machine's key, or a name for the program's arguments to use.
	Name   string
	Values []string
}

// These axes are neither a machine's key nor the user's own.
const (
	Ranks   = "n"
	Machine = "machine"
	Seed    = "seed"
)

// ParseAxis reads "name=a,b,c".
func ParseAxis(text string) (Axis, error) {
	name, list, found := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !found || name == "" {
		return Axis{}, errors.New("write it as NAME=A,B,C, such as network.latency=1us,2us or block=8..64x2")
	}
	values, err := ParseValues(list)
	return Axis{name, values}, err
}

var (
	rangeForm = regexp.MustCompile(`^(-?\d+)\.\.(-?\d+)(?:([+x])(\d+))?$`)
	likeRange = regexp.MustCompile(`^-?\d.*\.\.`)
)

// ParseValues reads a list whose items are values, or ranges of whole numbers: 1..4, 0..100+25, 8..64x2.
// A comma in brackets belongs to its value. Repeats are dropped.
func ParseValues(list string) (values []string, err error) {
	seen := map[string]bool{}
	for _, item := range splitList(list) {
		more := []string{item}
		if parts := rangeForm.FindStringSubmatch(item); parts != nil {
			more, err = expandRange(parts)
		} else if item == "" {
			err = errors.New("a value is missing")
		} else if likeRange.MatchString(item) {
			err = fmt.Errorf("%q is not a range of whole numbers, such as 1..4, 0..100+25 or 8..64x2; list other values with commas", item)
		}
		if err != nil {
			return nil, err
		}
		for _, value := range more {
			if !seen[value] {
				seen[value], values = true, append(values, value)
			}
		}
		if len(values) > MaxValues {
			return nil, fmt.Errorf("that is over the limit of %d values", MaxValues)
		}
	}
	return values, nil
}

func splitList(list string) (items []string) {
	depth, start := 0, 0
	for i, c := range list + "," {
		switch {
		case strings.ContainsRune("[({", c):
			depth++
		case strings.ContainsRune("])}", c):
			depth--
		case c == ',' && (depth <= 0 || i == len(list)):
			items, start = append(items, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return items
}

func expandRange(parts []string) (values []string, err error) {
	var numbers [3]int64
	for i, text := range []string{parts[1], parts[2], cmp.Or(parts[4], "1")} {
		if numbers[i], err = strconv.ParseInt(text, 10, 53); err != nil {
			return nil, fmt.Errorf("%s is too large for a range", text)
		}
	}
	first, last, step, multiplies := numbers[0], numbers[1], numbers[2], parts[3] == "x"
	if last < first || step < 1 || multiplies && (step < 2 || first < 1) {
		return nil, fmt.Errorf("the range %s does not rise from its start to its end", parts[0])
	}
	for value := first; value <= last && len(values) <= MaxValues; {
		if values = append(values, strconv.FormatInt(value, 10)); !multiplies {
			value += step
		} else if value > last/step {
			break
		} else {
			value *= step
		}
	}
	return values, nil
}

// IsOrdered reports whether neighbouring values are likely to be alike, as numbers and quantities are.
func (a Axis) IsOrdered() bool {
	return !slices.ContainsFunc(a.Values, func(value string) bool { return strings.IndexAny(strings.TrimLeft(value, "-."), "0123456789") != 0 })
}
