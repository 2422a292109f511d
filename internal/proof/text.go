package proof

import (
	"go/scanner"
	"go/token"
	"path"
	"strings"
)

// checkText holds the skeleton's code and extract's report against the case's expectations.
func (s *subject) checkText(report string) {
	before, after := code(s.Files), code(s.Skeleton)
	for _, text := range s.Gone {
		if !strings.Contains(before, text) {
			s.add(BadCase, "%q should be gone, but the original's code lacks it too", text)
		}
		for line := range strings.Lines(after) {
			if strings.Contains(line, text) {
				s.add(NotGone, "%q remains in: %s", text, strings.TrimSpace(line))
				break
			}
		}
	}
	for _, text := range s.Kept {
		if !strings.Contains(after, text) {
			s.add(NotKept, "the skeleton's code lacks %q", text)
		}
	}
	for _, text := range s.Says {
		if !strings.Contains(report, text) {
			s.add(NotSaid, "the report lacks %q:\n%s", text, report)
		}
	}
}

// code joins the Go files, without their comments.
func code(files map[string][]byte) string {
	var out strings.Builder
	for name, source := range files {
		if path.Ext(name) != ".go" {
			continue
		}
		text := strings.ReplaceAll(string(source), "\r", "") // as the scanner does in comments
		file := token.NewFileSet().AddFile(name, -1, len(text))
		var s scanner.Scanner
		s.Init(file, []byte(text), nil, scanner.ScanComments)
		done := 0
		for pos, kind, comment := s.Scan(); kind != token.EOF; pos, kind, comment = s.Scan() {
			if kind == token.COMMENT {
				out.WriteString(text[done:file.Offset(pos)])
				done = file.Offset(pos) + len(comment)
			}
		}
		out.WriteString(text[done:] + "\n")
	}
	return out.String()
}
