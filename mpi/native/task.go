//go:build skelmpi

package native

import (
	"sync"
	"sync/atomic"

	"github.com/goskel/skel/mpi/native/internal/goroutine"
	"github.com/goskel/skel/simulate/trace"
)

// A task is the state of one goroutine. Only that goroutine touches it.
type task struct {
	id   int // 0 for main; others count up as they start
	site Site
	pace pace
}

var (
	mainTask = task{site: trace.NoSite}
	// Packages are initialised on the main goroutine.
	mainGoroutine = goroutine.Current()
	otherTasks    sync.Map // from goroutine.ID to *task
	tasksStarted  atomic.Int64
)

func newTask(site Site) *task { return &task{id: int(tasksStarted.Add(1)), site: site} }

func currentTask() *task {
	id := goroutine.Current()
	if id == mainGoroutine {
		return &mainTask
	}
	t, known := otherTasks.Load(id)
	if !known { // A library started this goroutine.
		t = newTask(trace.NoSite)
		otherTasks.Store(id, t)
	}
	return t.(*task)
}

// A Site indexes the program's table of sites.
type Site = trace.SiteID

// SetSite says where the calling goroutine is. With trace.NoSite it stays where it was.
func SetSite(site Site) {
	if tracing() {
		setSite(site)
	}
}

func setSite(site Site) {
	if site != trace.NoSite {
		currentTask().site = site
	}
}

// At sets the site once value has been evaluated, and returns value.
func At[T any](site Site, value T) T {
	SetSite(site)
	return value
}

// Go stands for a go statement at a site.
func Go(site Site, f func()) {
	SetSite(site)
	go AsTask(f)()
}

// AsTask returns f for a new goroutine to call. That takes its number now, and the caller's site.
func AsTask(f func()) func() {
	if !tracing() && !program.Skeleton {
		return f
	}
	t := newTask(currentTask().site)
	return func() {
		id := goroutine.Current()
		otherTasks.Store(id, t)
		defer otherTasks.Delete(id)
		f()
	}
}
