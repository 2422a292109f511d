package run

import (
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/goskel/skel/internal/launch"
)

const (
	// drainTime is how long after a run its output is waited for. A process that the
	// program started may hold the pipe open.
	drainTime   = 500 * time.Millisecond
	largestPipe = 1 << 20
)

// showProgress changes o to draw a progress bar, if its standard error is a
// terminal. What the program prints there then passes through the display. The
// caller must call done after the run.
func showProgress(o *launch.RunOptions) (done func(), err error) {
	screen, ok := o.Stderr.(*os.File)
	if !ok || !term.IsTerminal(int(screen.Fd())) || os.Getenv("TERM") == "dumb" {
		return func() {}, nil
	}
	// The reader of a pipe, such as tee, may print to the terminal at any time.
	stdout := describe(o.Stdout)
	if stdout == nil || stdout.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return func() {}, nil
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	d := newDisplay(screen, func() int { return drawableColumns(screen) }, o.Config)
	o.Stderr, o.Progress = writer, d.show
	if os.SameFile(stdout, describe(screen)) {
		o.Stdout = writer // One pipe keeps the two streams in order.
	}
	var copying sync.WaitGroup
	copying.Go(func() {
		defer reader.Close()
		io.Copy(d, reader)
		// A slow terminal may have used up drainTime with output still in the pipe.
		rest := make([]byte, largestPipe)
		reader.SetReadDeadline(time.Now().Add(drainTime))
		n, _ := reader.Read(rest)
		d.Write(rest[:n])
	})
	return func() {
		writer.Close()
		reader.SetReadDeadline(time.Now().Add(drainTime))
		copying.Wait()
		d.erase()
	}, nil
}

// describe returns nil for a stream that is not an open file.
func describe(stream io.Writer) fs.FileInfo {
	file, _ := stream.(*os.File)
	info, _ := file.Stat()
	return info
}

// drawableColumns returns the terminal's width, or 0 while skel is a background job.
func drawableColumns(screen *os.File) int {
	if foreground, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPGRP); err == nil && foreground != unix.Getpgrp() {
		return 0
	}
	columns, _, _ := term.GetSize(int(screen.Fd()))
	return columns
}
