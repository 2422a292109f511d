//go:build skelmpi

package libmpi

// #include "call.h"
import "C"

import (
	"errors"
	"runtime"
	"strings"
)

// A Handle is a communicator, request or message of the library's.
type Handle uintptr

// A World describes a library that has been started.
type World struct {
	Comm       Handle
	Rank, Size int
	// TagBound is the largest tag that the library takes.
	TagBound int
}

var (
	jobs = make(chan func())
	// funneled says that only the library's thread may call it.
	funneled bool
)

// Start initialises the library. With funnel it does not even ask for concurrent calls.
func Start(funnel bool) (World, error) {
	go func() {
		runtime.LockOSThread()
		for job := range jobs {
			job()
		}
	}()
	var w C.skel_world
	onLibraryThread(func() { w = C.skel_start(C.int(flag(!funnel))) })
	if w.error != 0 {
		return World{}, errors.New("the MPI library failed to start")
	}
	funneled = w.concurrent == 0
	return World{Handle(w.comm), int(w.rank), int(w.size), int(w.tag_bound)}, nil
}

// Stop finalises the library.
func Stop() (err error) {
	onLibraryThread(func() {
		if C.skel_stop() != 0 {
			err = errors.New("the MPI library failed to stop")
		}
	})
	return err
}

// Abort asks the library to end every rank.
func Abort(code int) {
	if funneled {
		onLibraryThread(func() { C.skel_abort(C.int(code)) })
	} else {
		C.skel_abort(C.int(code))
	}
}

// Version returns the library's name and version.
func Version() string {
	var text [C.SKEL_TEXT_SIZE]C.char
	onLibraryThread(func() { C.skel_version(&text[0]) })
	line, _, _ := strings.Cut(C.GoString(&text[0]), "\n")
	name, _, _ := strings.Cut(line, ",")
	return strings.Join(strings.Fields(name), " ")
}

func errorOf(code C.int) error {
	var text [C.SKEL_TEXT_SIZE]C.char
	onLibraryThread(func() { C.skel_error_text(code, &text[0]) })
	return errors.New(C.GoString(&text[0]))
}

func onLibraryThread(job func()) {
	done := make(chan struct{})
	jobs <- func() { job(); close(done) }
	<-done
}

func flag(set bool) C.char {
	if set {
		return 1
	}
	return 0
}
