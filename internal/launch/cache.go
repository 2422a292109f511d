package launch

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A buildCache is the go command's cache for the programs that skel builds. The user's own is trimmed
// only by age, and each edit of a program would leave an executable there. This one is emptied
// when it outgrows its limit, at a moment when no skel is building.
type buildCache struct {
	dir   string
	limit int64
}

// cacheIn returns the one inside the user's, where there is known to be room.
func cacheIn(goCache string) buildCache { return buildCache{filepath.Join(goCache, "skel"), 1 << 30} }

// lookInterval keeps the walk over the cache out of most builds.
const lookInterval = time.Minute

// use calls build with the folder to give the go command.
func (c buildCache) use(build func(dir string) error) error {
	if err := os.MkdirAll(c.dir, 0o777); err != nil {
		return err
	}
	lock, entries := flock.New(filepath.Join(c.dir, "lock")), filepath.Join(c.dir, "go")
	if info, err := os.Stat(filepath.Join(c.dir, "looked")); err != nil || time.Since(info.ModTime()) > lookInterval {
		c.trim(lock, entries)
	}
	lock.RLock()
	defer lock.Close()
	return build(entries)
}

func (c buildCache) trim(lock *flock.Flock, entries string) {
	var size int64
	filepath.WalkDir(entries, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	if size > c.limit {
		// A file system without locks gets a cache that is never emptied, rather than no build.
		if idle, _ := lock.TryLock(); !idle {
			return
		}
		defer lock.Unlock()
		os.RemoveAll(entries)
	}
	os.WriteFile(filepath.Join(c.dir, "looked"), nil, 0o666)
}
