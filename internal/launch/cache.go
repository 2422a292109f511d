package launch

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A buildCache is the go command's cache for the programs that skel builds. The user's own is trimmed
// only by age, and each edit of a program would leave an executable there. This one is trimmed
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
	var linked, compiled int64
	var executables []string
	filepath.WalkDir(entries, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil && info.Mode()&0o100 != 0 {
			linked, executables = linked+info.Size(), append(executables, path)
		} else if err == nil {
			compiled += info.Size()
		}
		return nil
	})
	if linked+compiled > c.limit {
		// A file system without locks gets a cache that is never trimmed, rather than no build.
		if idle, _ := lock.TryLock(); !idle {
			return
		}
		defer lock.Unlock()
		// Linking a program again is quick, and compiling the standard library is not.
		doomed := executables
		if compiled > c.limit/2 {
			doomed = []string{entries}
		}
		for _, path := range doomed {
			os.RemoveAll(path)
		}
	}
	os.WriteFile(filepath.Join(c.dir, "looked"), nil, 0o666)
}
