package manifest

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// NewGoFile describes a skeleton's Go file, made from the file with the display
// path original. origins[i] is the original line of line i+1, or 0 for none;
// lines past the end of origins have none.
func NewGoFile(source []byte, original string, origins []int) File {
	prints := fingerprints(source)
	padded := make([]int, len(prints))
	copy(padded, origins)
	file := File{Hash: Hash(".go", source), Original: original, Lines: formatRuns(padded)}
	for _, print := range prints {
		file.Prints = append(file.Prints, print[:]...)
	}
	return file
}

// Origins returns the original line of each line of source, the file's present
// content, with 0 for none. A line that was moved or changed by hand keeps its
// origin, and one that was added takes that of the line above.
func (f File) Origins(source []byte) ([]int, error) {
	written, err := f.writtenOrigins()
	if err != nil || f.Hash == Hash(".go", source) {
		return written, err
	}
	var before []fingerprint
	for print := range slices.Chunk(f.Prints, printSize) {
		before = append(before, fingerprint(print))
	}
	earlier := align(before, fingerprints(source))
	origins := make([]int, len(earlier))
	for line, was := range earlier {
		if was != unmatched {
			origins[line] = written[was]
		} else if line > 0 {
			origins[line] = origins[line-1]
		}
	}
	return origins, nil
}

// CountLines returns the number of lines in source, an unfinished last one included.
func CountLines(source []byte) int {
	count := 0
	for range bytes.Lines(source) {
		count++
	}
	return count
}

func formatRuns(lines []int) string {
	var runs []string
	for len(lines) > 0 {
		first, same, rising := lines[0], 1, 1
		for same < len(lines) && lines[same] == first {
			same++
		}
		for rising < len(lines) && lines[rising] == first+rising {
			rising++
		}
		switch {
		case same > 1:
			runs = append(runs, fmt.Sprintf("%dx%d", first, same))
		case rising > 1:
			runs = append(runs, fmt.Sprintf("%d-%d", first, first+rising-1))
		default:
			runs = append(runs, strconv.Itoa(first))
		}
		lines = lines[max(same, rising):]
	}
	return strings.Join(runs, " ")
}

// writtenOrigins expands f.Lines, which must cover exactly the fingerprinted lines.
func (f File) writtenOrigins() ([]int, error) {
	want := len(f.Prints) / printSize
	lines := make([]int, 0, want)
	for run := range strings.FieldsSeq(f.Lines) {
		first, count, step, ok := parseRun(run)
		if !ok || count > want-len(lines) {
			return nil, fmt.Errorf("bad run of lines %.40q", run)
		}
		for i := range count {
			lines = append(lines, first+i*step)
		}
	}
	if len(lines)*printSize != len(f.Prints) {
		return nil, fmt.Errorf("%d lines have an origin, but %d bytes of fingerprints", len(lines), len(f.Prints))
	}
	return lines, nil
}

func parseRun(run string) (first, count, step int, ok bool) {
	number := func(text string) int {
		n, err := strconv.ParseUint(text, 10, 30)
		ok = ok && err == nil
		return int(n)
	}
	ok = true
	if from, to, isRange := strings.Cut(run, "-"); isRange {
		first, step = number(from), 1
		count = number(to) - first + 1
	} else if line, times, isRepeat := strings.Cut(run, "x"); isRepeat {
		first, count = number(line), number(times)
	} else {
		first, count = number(run), 1
	}
	return first, count, step, ok && count > 0
}
