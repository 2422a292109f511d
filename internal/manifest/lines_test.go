package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/goskel/skel/internal/seeded"
)

func TestOriginsSurviveHandEdits(t *testing.T) {
	const written = "func main() {\n\tc.Send(a, 1)\n\tc.Recv(b, 2)\n\tc.Barrier()\n}\n"
	file := NewGoFile([]byte(written), "main.go", []int{10, 20, 30, 40, 50})
	for name, test := range map[string]struct {
		source string
		want   []int
	}{
		"untouched":        {written, []int{10, 20, 30, 40, 50}},
		"saved on Windows": {"\uFEFF" + strings.ReplaceAll(written, "\n", "\r\n"), []int{10, 20, 30, 40, 50}},
		"respaced":         {strings.ReplaceAll(written, "\t", "    "), []int{10, 20, 30, 40, 50}},
		"added on top":     {"// Note.\n" + written, []int{0, 10, 20, 30, 40, 50}},
		"dropped":          {"func main() {\n\tc.Recv(b, 2)\n\tc.Barrier()\n}\n", []int{10, 30, 40, 50}},
		"changed":          {strings.Replace(written, "b, 2", "b, 3", 1), []int{10, 20, 30, 40, 50}},
		"another call":     {strings.Replace(written, "Recv", "Probe", 1), []int{10, 20, 30, 40, 50}},
		"swapped":          {"func main() {\n\tc.Barrier()\n\tc.Recv(b, 2)\n\tc.Send(a, 1)\n}\n", []int{10, 40, 30, 20, 50}},
		"added before a changed line": {
			"func main() {\n\tc.Send(a, 1)\n\ttag := 3\n\tc.Recv(b, tag)\n\tc.Barrier()\n}\n", []int{10, 20, 20, 30, 40, 50},
		},
		"emptied": {"", []int{}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := file.Origins([]byte(test.source))
			require.NoError(t, err)
			assert.Equal(t, test.want, got)
		})
	}
}

func TestDistinctLinesKeepTheirOriginsUnderAnyEdit(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		origins := rapid.SliceOfN(rapid.IntRange(0, 6), 1, 40).Draw(t, "origins")
		var lines []string
		want := map[string]int{}
		for i, origin := range origins {
			lines = append(lines, fmt.Sprintf("call(%d)\n", i))
			want[lines[i]] = origin
		}
		file := NewGoFile([]byte(strings.Join(lines, "")), "main.go", origins)

		for edit := range rapid.IntRange(0, 8).Draw(t, "edits") {
			line := fmt.Sprintf("call(new%d)\n", edit)
			if len(lines) > 0 && rapid.Bool().Draw(t, "cut") {
				at := rapid.IntRange(0, len(lines)-1).Draw(t, "from")
				line = lines[at]
				lines = slices.Delete(lines, at, at+1)
			}
			if rapid.Bool().Draw(t, "paste") {
				lines = slices.Insert(lines, rapid.IntRange(0, len(lines)).Draw(t, "to"), line)
			}
		}
		got, err := file.Origins([]byte(strings.Join(lines, "")))
		require.NoError(t, err)
		require.Len(t, got, len(lines))
		for i, line := range lines {
			if origin, written := want[line]; written {
				assert.Equal(t, origin, got[i], line)
			}
		}
	})
}

func TestLinesAreWrittenAsRuns(t *testing.T) {
	file := NewGoFile([]byte(strings.Repeat("x\n", 9)), "main.go", []int{1, 2, 3, 9, 12, 12, 12})
	assert.Equal(t, "1-3 9 12x3 0x2", file.Lines)
}
