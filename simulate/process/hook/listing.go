package hook

import (
	"io"
	"io/fs"
	"os"

	"github.com/goskel/skel/simulate/process/overlay"
)

// A Lister takes the place of os.File.ReadDir, if it returns done.
type Lister = func(dir *os.File, n int) (entries []fs.DirEntry, done bool, err error)

// List is a [Lister] for the folders that the overlay has changed.
//
// It moves the descriptor's offset off 0 as it begins. So an offset of 0 means a folder that was
// just opened or rewound, whatever has had that descriptor before.
func (f *Files) List(dir *os.File, n int) (entries []fs.DirEntry, done bool, err error) {
	if dir == nil || overlay.IsHost(dir.Name()) {
		return nil, false, nil
	}
	view, fd := f.View(dir.Name(), false), int(dir.Fd())
	if view == nil {
		return nil, false, nil
	}
	if overlay.AtStart(fd) {
		f.listings.Delete(fd)
		host, err := overlay.PathOf(fd)
		if err != nil {
			return nil, false, nil
		}
		entries, merged, err := view.List(host)
		if err == nil && merged {
			err = overlay.LeaveStart(fd)
			f.listings.Store(fd, entries)
		}
		if err != nil {
			return nil, true, &fs.PathError{Op: "readdirent", Path: dir.Name(), Err: err}
		}
	}
	listing, merged := f.listings.Load(fd)
	if !merged {
		return nil, false, nil
	}
	entries, err = take(listing.([]fs.DirEntry), n)
	f.listings.Store(fd, listing.([]fs.DirEntry)[len(entries):])
	return entries, true, err
}

func take(entries []fs.DirEntry, n int) ([]fs.DirEntry, error) {
	if n <= 0 {
		return entries, nil
	}
	if len(entries) == 0 {
		return entries, io.EOF
	}
	n = min(n, len(entries))
	return entries[:n:n], nil
}
