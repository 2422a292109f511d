package program

import (
	"bytes"
	"fmt"
	"go/token"
)

// Place writes a position as file:line.
func (p *Program) Place(pos token.Pos) string {
	file, line := p.Origin(pos)
	return fmt.Sprintf("%s:%d", file, line)
}

// SourceLine returns the line at a position as the user wrote it, without its indentation.
func (p *Program) SourceLine(pos token.Pos) string {
	at := p.Position(pos)
	source, _ := p.Unedited().ReadFile(at.Filename) // Without it, a report only lacks the quotation.
	for line := range bytes.Lines(source) {
		if at.Line--; at.Line == 0 {
			return string(bytes.TrimSpace(line))
		}
	}
	return ""
}
