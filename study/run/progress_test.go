package run

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/goskel/skel/internal/launch"
	"github.com/goskel/skel/internal/seeded"
	"github.com/goskel/skel/simulate"
	"github.com/goskel/skel/simulate/vtime"
)

// visible returns what a terminal shows after text, of which it knows the few controls that a bar uses.
func visible(text string) string {
	const eraseLine, eraseRest = '\x01', '\x02'
	var shown, line []rune
	column := 0
	for _, r := range strings.NewReplacer("\x1b[2K", string(eraseLine), "\x1b[0K", string(eraseRest)).Replace(text) {
		switch r {
		case '\r':
			column = 0
		case '\n':
			shown, line, column = append(append(shown, line...), r), nil, 0
		case eraseLine:
			line = nil
		case eraseRest:
			line = line[:min(column, len(line))]
		default:
			for len(line) <= column {
				line = append(line, ' ')
			}
			line[column] = r
			column++
		}
	}
	return string(shown) + string(line)
}

func longRunning(screen io.Writer, columns int, limit simulate.Time) *display {
	d := newDisplay(screen, func() int { return columns }, simulate.Config{Ranks: 8, MaxTime: limit})
	d.started = d.started.Add(-time.Minute)
	return d
}

var someProgress = simulate.Progress{Simulated: vtime.Second, Messages: 1234, EndedRanks: 2}

func TestBarLeavesTheProgramsOutputAsItWas(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var screen, output bytes.Buffer
		columns := rapid.IntRange(10, 120).Draw(t, "columns")
		d := longRunning(&screen, columns, simulate.Time(rapid.IntRange(0, 2).Draw(t, "limit"))*vtime.Second)
		for _, text := range rapid.SliceOf(rapid.SampledFrom([]string{"", "", "a line\n", "no end", "\n"})).Draw(t, "steps") {
			if text != "" {
				io.WriteString(io.MultiWriter(d, &output), text)
				continue
			}
			d.show(someProgress)
			bar, intact := strings.CutPrefix(visible(screen.String()), output.String())
			require.True(t, intact)
			require.Less(t, utf8.RuneCountInString(bar), columns)
		}
		d.erase()
		require.Equal(t, output.String(), visible(screen.String()))
	})
}

func TestBarSaysHowFarTheRunIs(t *testing.T) {
	var screen bytes.Buffer
	newDisplay(&screen, func() int { return 100 }, simulate.Config{Ranks: 8}).show(someProgress)
	assert.Empty(t, screen.String(), "a short run has no bar")

	longRunning(&screen, 100, 4*vtime.Second).show(someProgress)
	assert.Regexp(t, `^1s simulated in 1m0s, 1234 messages, 25% of ranks ended +25% \|`, visible(screen.String()))
}

func TestNoBarWithoutATerminal(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/log")
	require.NoError(t, err)
	defer file.Close()
	options := launch.RunOptions{Stdout: file, Stderr: file}
	done, err := showProgress(&options)
	require.NoError(t, err)
	done()
	assert.Equal(t, launch.RunOptions{Stdout: file, Stderr: file}, options)
}
