package machinefile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/machine"
)

const placementForm = "each line is a node number, or a rank and its node number"

// A placement is a placement file's node for each rank, and the line that gave it.
type placement struct{ nodes, lines []int32 }

// A layout says which of a row's cells hold what. Without a rank column, rows are in rank order.
type layout struct{ cells, rank, node int }

const noColumn = -1

// parsePlacement reads rows of a node, or of a rank and a node. They may follow
// a header that names the columns, and that may follow a title.
func parsePlacement(path, text string) (placement, error) {
	var p placement
	var columns layout
	var title error // the first line that is no row, which only a header can excuse
	number := 0
	for line := range strings.Lines(text) {
		number++
		row := cellsOf(line)
		if len(row) == 0 {
			continue
		}
		if columns.cells == 0 {
			if header, ok := headerLayout(row); ok {
				columns, title = header, nil
				continue
			}
			if _, err := strconv.ParseFloat(row[0], 64); err != nil {
				if title == nil {
					title = fmt.Errorf("%s:%d: %.60q is not a row or a header; %s, below an optional header of rank and node",
						path, number, strings.TrimSpace(line), placementForm)
				}
				continue
			}
			if title != nil {
				break
			}
			if columns = (layout{2, 0, 1}); len(row) == 1 {
				columns = layout{1, noColumn, 0}
			}
		}
		if err := p.add(row, columns, number); err != nil {
			return placement{}, fmt.Errorf("%s:%d: %w", path, number, err)
		}
	}
	return p, cmp.Or(title, p.checkComplete(path))
}

// cellsOf splits a line at what any spreadsheet or script puts between numbers.
// It stops after three cells, which is already too many.
func cellsOf(line string) []string {
	line, _, _ = strings.Cut(line, "#")
	cells := make([]string, 0, 3)
	for cell := range strings.FieldsFuncSeq(line, func(r rune) bool {
		return r == ',' || r == ';' || r == '"' || unicode.IsSpace(r)
	}) {
		if cells = append(cells, cell); len(cells) == cap(cells) {
			break
		}
	}
	return cells
}

func headerLayout(row []string) (layout, bool) {
	switch strings.ToLower(strings.Join(row, " ")) {
	case "node":
		return layout{1, noColumn, 0}, true
	case "rank node":
		return layout{2, 0, 1}, true
	case "node rank":
		return layout{2, 1, 0}, true
	}
	return layout{}, false
}

func (p *placement) add(row []string, columns layout, line int) error {
	if len(row) != columns.cells {
		return fmt.Errorf("expected %s; %s, the same throughout", [...]string{1: "one number", 2: "two numbers"}[columns.cells], placementForm)
	}
	node, err := index(row[columns.node], "node", machine.MaxNodes)
	if err != nil {
		return err
	}
	rank := len(p.nodes)
	if columns.rank != noColumn {
		if rank, err = index(row[columns.rank], "rank", simulate.MaxRanks); err != nil {
			return err
		}
	} else if rank == simulate.MaxRanks {
		return fmt.Errorf("the file is over the limit of %d ranks", simulate.MaxRanks)
	}
	if missing := rank + 1 - len(p.nodes); missing > 0 {
		p.nodes, p.lines = append(p.nodes, make([]int32, missing)...), append(p.lines, make([]int32, missing)...)
	}
	if p.lines[rank] != 0 {
		return fmt.Errorf("rank %d was already placed on line %d", rank, p.lines[rank])
	}
	p.nodes[rank], p.lines[rank] = int32(node), int32(line)
	return nil
}

func index(cell, kind string, limit int) (int, error) {
	n, err := strconv.Atoi(cell)
	if err != nil || n < 0 || n >= limit {
		return 0, fmt.Errorf("%.40q is not a %s; write its number, from 0 to %d", cell, kind, limit-1)
	}
	return n, nil
}

func (p placement) checkComplete(path string) error {
	if len(p.nodes) == 0 {
		return fmt.Errorf("%s places no ranks; %s", path, placementForm)
	}
	if missing := slices.Index(p.lines, 0); missing >= 0 {
		last := len(p.lines) - 1
		return fmt.Errorf("%s:%d: rank %d is placed, but rank %d is not; list every rank from 0", path, p.lines[last], last, missing)
	}
	return nil
}
