package process

import (
	"fmt"
	"io"
	"os"
)

// streams are a rank's os.Stdin, os.Stdout and os.Stderr.
type streams struct {
	stdin, stdout, stderr stream
	spooled               bool // whether the rank has been given the console's spool
}

// A stream is a variable that gets its first value when the program first uses it.
type stream struct {
	file *os.File
	used bool
}

func (s *stream) variable(first *sharedFile) **os.File {
	if !s.used {
		s.file, s.used = first.get(), true
	}
	return &s.file
}

func (r *Rank) ownStreams() *streams {
	if r.streams == nil {
		r.streams = &streams{}
	}
	return r.streams
}

// Stdin returns the rank's os.Stdin variable. Only rank 0 has input.
func (r *Rank) Stdin() **os.File {
	if r.ID() == 0 {
		return r.ownStreams().stdin.variable(&r.run.console.stdin)
	}
	return r.ownStreams().stdin.variable(&r.run.console.null)
}

// Stdout returns the rank's os.Stdout variable.
func (r *Rank) Stdout() **os.File {
	return r.outputVariable(&r.ownStreams().stdout, &r.run.console.stdout, &r.run.console.spoolOut)
}

// Stderr returns the rank's os.Stderr variable.
func (r *Rank) Stderr() **os.File {
	return r.outputVariable(&r.ownStreams().stderr, &r.run.console.stderr, &r.run.console.spoolErr)
}

func (r *Rank) outputVariable(s *stream, shown, hidden *sharedFile) **os.File {
	if r.run.Output.shows(r.ID()) {
		return s.variable(shown)
	}
	r.streams.spooled = true
	return s.variable(hidden)
}

// Printer returns where the rank's fmt.Print goes. Unlike [Rank.Stdout], it
// does not cost a hidden rank a system call at every switch.
func (r *Rank) Printer() io.Writer {
	if r.streams != nil && r.streams.stdout.used {
		return r.streams.stdout.file
	}
	return r.direct(os.Stdout)
}

// ErrorPrinter returns the standard error that the rank started with.
func (r *Rank) ErrorPrinter() io.Writer { return r.direct(os.Stderr) }

func (r *Rank) direct(shown *os.File) io.Writer {
	if r.run.Output.shows(r.ID()) {
		return shown
	}
	return (*hiddenOutput)(r)
}

// hiddenOutput is a rank seen as the writer of its hidden output.
type hiddenOutput Rank

func (h *hiddenOutput) Write(p []byte) (int, error) {
	rank := (*Rank)(h)
	rank.run.console.collect(rank)
	rank.hide(p)
	return len(p), nil
}

// Print stands in for the builtin print.
func Print(values ...any) {
	for _, value := range values {
		fmt.Fprint(Current().ErrorPrinter(), value)
	}
}

// Println stands in for the builtin println.
func Println(values ...any) { fmt.Fprintln(Current().ErrorPrinter(), values...) }
