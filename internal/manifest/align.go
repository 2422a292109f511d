package manifest

import (
	"bytes"
	"crypto/sha256"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// A fingerprint stands for a line, whatever its spacing. Its first headSize
// bytes cover only the text before the first parenthesis, which usually
// survives when someone changes a call's arguments.
type fingerprint [printSize]byte

const (
	printSize = 6
	headSize  = 2
	unmatched = -1
)

func fingerprints(source []byte) []fingerprint {
	var prints []fingerprint
	for line := range bytes.Lines(plainText(source)) {
		text := bytes.Join(bytes.Fields(line), nil)
		head, _, _ := bytes.Cut(text, []byte("("))
		headSum, textSum := sha256.Sum256(head), sha256.Sum256(text)
		prints = append(prints, fingerprint(append(headSum[:headSize], textSum[:printSize-headSize]...)))
	}
	return prints
}

// Align returns, for each line of after, the index of the line of before that it comes from, or -1.
func Align(before, after []byte) []int { return align(fingerprints(before), fingerprints(after)) }

// A hunk is a stretch where two versions differ, as indexes of their lines.
type hunk struct{ before, after []int }

// align returns, for each line of after, the index of the line of before that
// it comes from, or unmatched. Evidence is used from strongest to weakest:
// lines that the diff keeps; equal lines that moved; and then, within one hunk,
// lines that begin alike and lines in the same position.
func align(before, after []fingerprint) []int {
	earlier := make([]int, len(after))
	hunks := diff(before, after, earlier)
	taken := make([]bool, len(before))
	pair := func(h hunk, prefix int) {
		free := map[string][]int{}
		for _, line := range h.before {
			if key := string(before[line][:prefix]); !taken[line] {
				free[key] = append(free[key], line)
			}
		}
		for _, line := range h.after {
			if key := string(after[line][:prefix]); earlier[line] == unmatched && len(free[key]) > 0 {
				earlier[line], free[key] = free[key][0], free[key][1:]
				taken[earlier[line]] = true
			}
		}
	}

	var all hunk
	for _, h := range hunks {
		all = hunk{append(all.before, h.before...), append(all.after, h.after...)}
	}
	pair(all, printSize)
	for _, h := range hunks {
		pair(h, headSize)
		pair(h, 0)
	}
	return earlier
}

// diff fills earlier for the lines that both versions keep, and returns the rest.
func diff(before, after []fingerprint, earlier []int) []hunk {
	// The library compares text, so each distinct line becomes one valid rune.
	const firstRune = 0xE000
	runes := map[fingerprint]rune{}
	spell := func(prints []fingerprint) []rune {
		text := make([]rune, len(prints))
		for i, print := range prints {
			if runes[print] == 0 {
				runes[print] = firstRune + rune(len(runes))%(utf8.MaxRune-firstRune)
			}
			text[i] = runes[print]
		}
		return text
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // Sites must not depend on the host's speed.

	hunks := []hunk{{}}
	was, now := 0, 0
	for _, edit := range differ.DiffMainRunes(spell(before), spell(after), false) {
		if edit.Type == diffmatchpatch.DiffEqual {
			hunks = append(hunks, hunk{})
		}
		open := &hunks[len(hunks)-1]
		for range utf8.RuneCountInString(edit.Text) {
			switch edit.Type {
			case diffmatchpatch.DiffEqual:
				earlier[now] = was
				was, now = was+1, now+1
			case diffmatchpatch.DiffDelete:
				open.before = append(open.before, was)
				was++
			case diffmatchpatch.DiffInsert:
				open.after, earlier[now] = append(open.after, now), unmatched
				now++
			}
		}
	}
	return hunks
}
