package machine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A value is a field of a Machine that is read from and written as text.
type value interface {
	fmt.Stringer
	set(text string) error
}

type choice struct {
	field   *string
	allowed []string
}

func (c choice) String() string { return *c.field }

func (c choice) set(text string) error {
	letters := strings.NewReplacer("_", "", " ", "", "-", "").Replace
	i := slices.IndexFunc(c.allowed, func(name string) bool { return strings.EqualFold(letters(name), letters(text)) })
	if i < 0 {
		return fmt.Errorf("%q is not one of: %s", text, strings.Join(c.allowed, ", "))
	}
	*c.field = c.allowed[i]
	return nil
}

// An optional is a value that may also be a word, such as "auto", which stands for a special value.
type optional[T comparable] struct {
	field   *T
	word    string
	special T
	value
}

func (o optional[T]) String() string {
	if *o.field == o.special {
		return o.word
	}
	return o.value.String()
}

func (o optional[T]) set(text string) error {
	if strings.EqualFold(text, o.word) {
		*o.field = o.special
		return nil
	}
	if err := o.value.set(text); err != nil {
		return fmt.Errorf("%w, or %s", err, o.word)
	}
	return nil
}

type count struct {
	field       *int
	least, most int
}

func (c count) String() string { return strconv.Itoa(*c.field) }

func (c count) set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < c.least || n > c.most {
		return fmt.Errorf("%q is not a whole number from %d to %d", text, c.least, c.most)
	}
	*c.field = n
	return nil
}

// A ratio is a pure number, written as "1.5", "150%", "3:2" or "1.5x".
type ratio struct {
	field       *float64
	least, most float64
	examples    string
}

func (r ratio) String() string { return strconv.FormatFloat(*r.field, 'g', digits, 64) }

func (r ratio) set(text string) error {
	above, below, divided := strings.Cut(strings.TrimSuffix(text, "x"), ":")
	if !divided {
		below = "1"
		if percent, ok := strings.CutSuffix(above, "%"); ok {
			above, below = percent, "100"
		}
	}
	a, errAbove := strconv.ParseFloat(strings.TrimSpace(above), 64)
	b, errBelow := strconv.ParseFloat(strings.TrimSpace(below), 64)
	if errAbove != nil || errBelow != nil || !(a/b >= r.least && a/b <= r.most) {
		return fmt.Errorf("%q is not a number from %g to %g, such as %s", text, r.least, r.most, r.examples)
	}
	*r.field = rounded(a / b)
	return nil
}

type shape struct{ field *[]int }

func (s shape) String() string { return formatShape(*s.field) }

func formatShape(extents []int) string {
	if extents == nil {
		return Auto
	}
	parts := make([]string, len(extents))
	for i, extent := range extents {
		parts[i] = strconv.Itoa(extent)
	}
	return strings.Join(parts, "x")
}

func (s shape) set(text string) error {
	if strings.EqualFold(text, Auto) {
		*s.field = nil
		return nil
	}
	parts := strings.Split(strings.NewReplacer("X", "x", "×", "x", "*", "x").Replace(text), "x")
	if len(parts) > MaxDimensions {
		return fmt.Errorf("a shape of %d numbers is over the limit of %d", len(parts), MaxDimensions)
	}
	extents, nodes := make([]int, len(parts)), 1.0
	for i, part := range parts {
		extent, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || extent < 1 {
			return fmt.Errorf("%q is not a shape; write whole numbers above 0 like 8x8x4, or auto", text)
		}
		extents[i], nodes = extent, nodes*float64(extent)
	}
	if nodes > MaxNodes {
		return fmt.Errorf("%s is %.0f nodes, over the limit of %d", text, nodes, MaxNodes)
	}
	*s.field = extents
	return nil
}

// A placement is one of the named ones, or "file:PATH".
type placement struct{ node *Node }

func (p placement) String() string {
	if p.node.Placement == File {
		return File + ":" + p.node.PlacementFile
	}
	return p.node.Placement
}

func (p placement) set(text string) error {
	kind, path, _ := strings.Cut(text, ":")
	if path = strings.TrimSpace(path); !strings.EqualFold(kind, File) {
		if err := (choice{&kind, []string{Block, RoundRobin, Random}}).set(text); err != nil {
			return fmt.Errorf("%w, file:PATH", err)
		}
	} else if kind = File; path == "" {
		return errors.New("name the file, as in file:nodes.txt")
	}
	p.node.Placement, p.node.PlacementFile, p.node.PlacementList = kind, path, nil
	return nil
}
