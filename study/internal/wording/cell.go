package wording

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Cell keeps text from being a formula in a spreadsheet, with a guard in front of it if need be. Further in,
// a formula needs a character at which some spreadsheets split cells in spite of quotes, so those are replaced.
func Cell(text, guard string) string {
	cell := strings.Map(func(r rune) rune {
		if r == ';' || unicode.IsControl(r) {
			return '_'
		}
		return r
	}, text)
	first, _ := utf8.DecodeRuneInString(cell)
	if cell == "" || unicode.IsLetter(first) || unicode.IsDigit(first) || first == '.' || first == '/' {
		return cell
	}
	return guard + cell
}
