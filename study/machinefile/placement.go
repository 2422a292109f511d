package machinefile

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/amount"
	"github.com/goskel/skel/simulate/machine"
)

const placementForm = "each line is a node number, or a rank and its node number"

// maxTitleLines gets a file of some other kind refused quickly.
const maxTitleLines = 100

// A placement is a placement file's node for each rank, and the line that gave it.
type placement struct{ nodes, lines []int32 }

// A layout says how rows divide into cells, and which hold what. Without a rank
// column, rows are in rank order.
type layout struct {
	cells, rank, node int
	// separator is set for a table with further columns, whose cells may be empty or quoted.
	separator rune
}

const noColumn = -1

// parsePlacement reads rows of a node, or of a rank and a node. They may follow
// a header that names the columns, and that may follow a title.
func parsePlacement(path string, text io.Reader) (placement, error) {
	var p placement
	var columns layout
	var title error // the first line that is no row, which only a header can excuse
	number := 0
	lines := bufio.NewScanner(text)
	lines.Split(scanAnyLines)
	for lines.Scan() {
		number++
		line := lines.Text()
		row := looseCells(line)
		if len(p.nodes) == 0 {
			if header, ok := headerLayout(line); ok {
				columns, title = header, nil
				continue
			}
		}
		if len(row) == 0 {
			continue
		}
		if columns.cells == 0 {
			if _, err := strconv.ParseFloat(row[0], 64); err != nil {
				if title == nil {
					title = fmt.Errorf("%s:%d: %.60q is not a row or a header; %s, below an optional header of rank and node",
						path, number, strings.TrimSpace(line), placementForm)
				}
				if number > maxTitleLines {
					break
				}
				continue
			}
			if title != nil {
				break
			}
			if columns = (layout{cells: 2, node: 1}); len(row) == 1 {
				columns = layout{cells: 1, rank: noColumn}
			}
		}
		if columns.separator != 0 {
			row = tableCells(line, columns.separator)
		}
		if err := p.add(row, columns, number); err != nil {
			return placement{}, fmt.Errorf("%s:%d: %w", path, number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return placement{}, fmt.Errorf("%s:%d: the line is over the limit of %s; %s", path, number+1, formatLimit(bufio.MaxScanTokenSize), placementForm)
	}
	return p, cmp.Or(title, p.checkComplete(path))
}

// looseCells splits a line at what any spreadsheet or script puts between numbers.
// It stops after three cells, which is already too many.
func looseCells(line string) []string {
	if code, comment, _ := strings.Cut(line, "#"); !isFailedFormula(comment) {
		line = code
	}
	var cells []string
	for cell := range strings.FieldsFuncSeq(line, func(r rune) bool {
		return r == ',' || r == ';' || r == '"' || unicode.IsSpace(r)
	}) {
		if cells = append(cells, cell); len(cells) == 3 {
			break
		}
	}
	return cells
}

// isFailedFormula reports whether the text after a # is a spreadsheet's error. Skipping
// that as a comment would move every later rank.
func isFailedFormula(text string) bool {
	return slices.ContainsFunc([]string{"N/A", "REF!", "VALUE!", "DIV/0!", "NUM!", "NAME?"},
		func(code string) bool { return strings.HasPrefix(text, code) })
}

// tableCells splits a line of CSV.
func tableCells(line string, separator rune) []string {
	cells := strings.Split(line, string(separator))
	if strings.Contains(line, `"`) {
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.LazyQuotes = separator, true
		cells, _ = reader.Read()
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

func headerLayout(line string) (layout, bool) {
	if line = strings.ToLower(line); !strings.Contains(line, "node") {
		return layout{}, false
	}
	// Scripts often write the header as a comment.
	switch strings.Join(looseCells(strings.TrimPrefix(line, "#")), " ") {
	case "node":
		return layout{cells: 1, rank: noColumn}, !strings.HasPrefix(line, "#")
	case "rank node":
		return layout{cells: 2, node: 1}, true
	case "node rank":
		return layout{cells: 2, rank: 1}, true
	}
	for _, separator := range ",;\t" {
		names := tableCells(line, separator)
		if rank, node := slices.Index(names, "rank"), slices.Index(names, "node"); rank >= 0 && node >= 0 {
			return layout{len(names), rank, node, separator}, true
		}
	}
	return layout{}, false
}

func (p *placement) add(row []string, columns layout, line int) error {
	if len(row) != columns.cells {
		return fmt.Errorf("expected %s; %s, the same throughout", amount.Count(columns.cells, "column"), placementForm)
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
	// Numeric tools write 3 as 3.0 or 3e+00, but 3.000 may be three thousand.
	if _, decimals, _ := strings.Cut(cell, "."); len(decimals) == 3 && cell != "0.000" {
		return 0, fmt.Errorf("%.40q is ambiguous as a %s; write its number without a point", cell, kind)
	}
	n, err := strconv.ParseFloat(cell, 64)
	if err != nil || n != math.Trunc(n) || n < 0 || n >= float64(limit) {
		return 0, fmt.Errorf("%.40q is not a %s; write its number, from 0 to %d", cell, kind, limit-1)
	}
	return int(n), nil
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
