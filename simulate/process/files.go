package process

import (
	"os"
	"path/filepath"

	"github.com/goskel/skel/simulate/process/overlay"
)

// fileSystem is the files that the ranks share, and their separate places in them.
type fileSystem struct {
	overlay *overlay.FS // nil outside a sandbox
	start   string      // where every rank begins
	moved   bool        // whether any rank has changed the process's directory
	current string      // the Rank.dir that the process is in
}

func (f *fileSystem) open(request Request) (err error) {
	if f.start, err = os.Getwd(); err != nil || !request.Sandbox {
		return err
	}
	f.overlay, err = overlay.New(filepath.Join(request.Scratch, "overlay"), func() string { return Current().Dir() })
	return err
}

// enter moves the process to the rank's directory.
func (f *fileSystem) enter(rank *Rank) {
	// If the directory is gone, the rank's relative paths are meaningless anyway.
	if rank.dir != f.current && os.Chdir(rank.Dir()) == nil {
		f.current = rank.dir
	}
}

// Overlay returns the files that the rank sees in a sandbox, or nil outside one.
func (r *Rank) Overlay() *overlay.FS { return r.run.files.overlay }

// Dir returns the rank's working directory.
func (r *Rank) Dir() string {
	if r.dir == "" {
		return r.run.files.start
	}
	return r.dir
}

// Chdir changes the working directory of this rank alone.
func (r *Rank) Chdir(name string) error {
	f := &r.run.files
	if f.overlay != nil {
		dir, err := f.overlay.Directory(name)
		if err == nil {
			r.dir = dir
		}
		return err
	}
	if err := os.Chdir(name); err != nil {
		return err
	}
	dir, err := os.Getwd()
	r.dir, f.current, f.moved = dir, dir, true
	return err
}
