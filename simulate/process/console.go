package process

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

const (
	// hiddenLimit is how much of a rank's hidden output is kept, in case the rank fails.
	hiddenLimit = 4 << 10
	// spoolLimit is the size at which the spool is emptied.
	spoolLimit = 1 << 20
)

// A console lends the process's standard streams to the ranks.
//
// What a hidden rank prints through fmt and log goes straight to its memory.
// A rank that takes hold of os.Stdout or os.Stderr needs a real file, though,
// and there cannot be one for each. Hidden ranks share a spool, whose new
// content belongs to whichever of them has just been running.
type console struct {
	stdin, stdout, stderr    sharedFile // for the ranks that have the real streams
	null, spoolOut, spoolErr sharedFile // for the others

	spool     *os.File
	spoolRead int64
	buffer    [hiddenLimit]byte
}

// A sharedFile is a file that several ranks hold, and that any of them may close.
type sharedFile struct {
	file *os.File
	open func() (*os.File, error)
}

func newConsole(scratch string) *console {
	c := &console{}
	spool := func() (f *os.File, err error) {
		if c.spool == nil {
			c.spool, err = os.OpenFile(filepath.Join(scratch, "output"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
		}
		return c.spool, err
	}
	duplicateOf := func(source func() (*os.File, error), name string) sharedFile {
		return sharedFile{open: func() (*os.File, error) {
			f, err := source()
			if err != nil {
				return nil, err
			}
			fd, err := syscall.Dup(int(f.Fd()))
			if err != nil {
				return nil, err
			}
			syscall.CloseOnExec(fd)
			return os.NewFile(uintptr(fd), name), nil
		}}
	}
	standard := func(f *os.File) sharedFile {
		return duplicateOf(func() (*os.File, error) { return f, nil }, f.Name())
	}
	c.stdin, c.stdout, c.stderr = standard(os.Stdin), standard(os.Stdout), standard(os.Stderr)
	c.spoolOut, c.spoolErr = duplicateOf(spool, os.Stdout.Name()), duplicateOf(spool, os.Stderr.Name())
	c.null.open = func() (*os.File, error) { return os.Open(os.DevNull) }
	return c
}

func (s *sharedFile) get() *os.File {
	if s.file == nil {
		s.file = new(os.File)
		s.reopen()
	}
	return s.file
}

// reopen overwrites the file in place, so that every rank's pointer to it works.
func (s *sharedFile) reopen() {
	f, err := s.open()
	if err != nil {
		fatal(err)
	}
	*s.file = *f
}

// settle tidies up after a rank that holds files has run.
func (c *console) settle(rank *Rank) {
	for _, s := range [...]*sharedFile{&c.stdin, &c.stdout, &c.stderr, &c.null, &c.spoolOut, &c.spoolErr} {
		if s.file == nil {
			continue
		}
		// Reading nothing makes no system call, and fails only on a closed file.
		if _, err := s.file.Read(nil); err != nil {
			s.reopen()
		}
	}
	c.collect(rank)
}

// collect moves what is new in the spool to the rank's hidden output.
func (c *console) collect(rank *Rank) {
	if rank.streams == nil || !rank.streams.spooled {
		return
	}
	for {
		n, _ := c.spool.ReadAt(c.buffer[:], c.spoolRead)
		c.spoolRead += int64(n)
		rank.hide(c.buffer[:n])
		if n < len(c.buffer) {
			break
		}
	}
	if c.spoolRead > spoolLimit && c.spool.Truncate(0) == nil {
		c.spoolRead = 0
	}
}

// reveal shows the end of what a failed rank printed, unless it has been shown.
func (c *console) reveal(rank *Rank) {
	c.collect(rank)
	if text := bytes.TrimSuffix(rank.hidden, []byte("\n")); len(text) > 0 {
		if len(text) > hiddenLimit {
			text = text[len(text)-hiddenLimit:]
			text = text[bytes.IndexByte(text, '\n')+1:]
		}
		fmt.Fprintf(os.Stderr, "skel: the last output of rank %d was:\n%s\n", rank.ID(), text)
	}
}

func (r *Rank) hide(p []byte) {
	r.hidden = append(r.hidden, p[max(len(p)-2*hiddenLimit, 0):]...)
	if len(r.hidden) > 3*hiddenLimit {
		r.hidden = r.hidden[:copy(r.hidden, r.hidden[len(r.hidden)-2*hiddenLimit:])]
	}
}
