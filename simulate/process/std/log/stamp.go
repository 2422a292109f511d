package log

import (
	"io"
	"log"

	ranktime "github.com/goskel/skel/simulate/process/std/time"
)

// A stamper is a logger's output. Package log always reads the host's clock, so
// the stamper writes the simulated time over each line's timestamp.
type stamper struct {
	logger *log.Logger
	out    io.Writer
}

func (s stamper) Write(line []byte) (int, error) {
	flags, layout, now := s.logger.Flags(), "", ranktime.Timestamp()
	if flags&log.Ldate != 0 {
		layout = "2006/01/02 "
	}
	if flags&log.Lmicroseconds != 0 {
		layout += "15:04:05.000000 "
	} else if flags&log.Ltime != 0 {
		layout += "15:04:05 "
	}
	if flags&log.LUTC != 0 {
		now = now.UTC()
	}
	start := len(s.logger.Prefix())
	if flags&log.Lmsgprefix != 0 {
		start = 0
	}
	if start <= len(line) {
		copy(line[start:], now.Format(layout)) // The line is the logger's scratch buffer.
	}
	return s.out.Write(line)
}

func New(out io.Writer, prefix string, flag int) *log.Logger {
	l := log.New(out, prefix, flag)
	Logger{l}.SetOutput(out)
	return l
}

func SetOutput(w io.Writer) { Logger{Default()}.SetOutput(w) }
func Writer() io.Writer     { return Logger{Default()}.Writer() }

func (l Logger) SetOutput(w io.Writer) {
	if w != io.Discard { // For which a logger does not even format its arguments.
		w = stamper{l.Logger, w}
	}
	l.Logger.SetOutput(w)
}

func (l Logger) Writer() io.Writer {
	if s, ok := l.Logger.Writer().(stamper); ok {
		return s.out
	}
	return l.Logger.Writer()
}
