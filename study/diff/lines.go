package diff

import (
	"fmt"
	"strings"

	"github.com/goskel/skel/internal/manifest"
	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/study/diagnose"
)

// matchLines pairs the lines of two runs. Those of a file that did not change go by their numbers.
// The rest go by their text and order, as in a diff, which follows a function to another file too.
func matchLines(traces [2]*trace.Reader, runs [2]*diagnose.Diagnosis) []Part {
	parts, byPlace := []Part{}, map[string]int{}
	var edited [2][]diagnose.Line
	var texts [2][]byte
	for side, d := range runs {
		for _, l := range d.Lines {
			if hash := traces[0].Header.Source.Hashes[l.File]; l.File != "" && (hash == "" || hash != traces[1].Header.Source.Hashes[l.File]) {
				if l.Calls > 0 || l.Times.Total() > 0 {
					edited[side], texts[side] = append(edited[side], l), fmt.Appendln(texts[side], signature(l))
				}
				continue
			}
			i, known := byPlace[l.Place()]
			if !known {
				i, parts = len(parts), append(parts, Part{})
				byPlace[l.Place()] = i
			}
			parts[i].Names[side], parts[i].Times[side] = l.Place(), l.Times
		}
	}
	first := len(parts)
	for _, l := range edited[0] {
		parts = append(parts, Part{Names: [2]string{l.Place()}, Times: [2]diagnose.Times{l.Times}})
	}
	for i, earlier := range pairLeftovers(edited, manifest.Align(texts[0], texts[1])) {
		l, at := edited[1][i], first+earlier
		if earlier < 0 {
			at, parts = len(parts), append(parts, Part{})
		} else {
			parts[at].Edited = signature(edited[0][earlier]) != signature(l)
		}
		parts[at].Names[1], parts[at].Times[1] = l.Place(), l.Times
	}
	return parts
}

// pairLeftovers parts the pairs that are different kinds of call. It then joins lines that were both
// moved and edited, by their function and what they call.
func pairLeftovers(lines [2][]diagnose.Line, earlier []int) []int {
	key := func(l diagnose.Line) [3]string {
		callee, _, _ := strings.Cut(l.Text, "(")
		return [3]string{l.Function, l.Op, callee}
	}
	taken, free := map[int]bool{}, map[[3]string][]int{}
	for i, was := range earlier {
		if was >= 0 && lines[0][was].Op != lines[1][i].Op {
			earlier[i] = -1
		}
		taken[earlier[i]] = true
	}
	for was, l := range lines[0] {
		if !taken[was] {
			free[key(l)] = append(free[key(l)], was)
		}
	}
	for i, l := range lines[1] {
		if alike := free[key(l)]; earlier[i] < 0 && len(alike) > 0 {
			earlier[i], free[key(l)] = alike[0], alike[1:]
		}
	}
	return earlier
}

// signature starts with the op, since lines that begin alike are paired before others.
func signature(l diagnose.Line) string {
	return l.Op + "(" + strings.Join(strings.Fields(l.Text), "")
}
