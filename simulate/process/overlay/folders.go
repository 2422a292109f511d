package overlay

import (
	"crypto/rand"
	"os"
	"sync"
	"sync/atomic"
)

// maxFolders bounds the memory of a folderCache.
const maxFolders = 1 << 14

// A folderCache holds the folders that paths have passed through during one epoch. An epoch ends
// when any process moves or removes a folder, or first makes a change in one.
type folderCache struct {
	epoch string
	nodes sync.Map // from a path to its node
	size  atomic.Int64
}

// epoch is "" while the view is the same as the host.
func (f *FS) epoch() string {
	f.refresh(f.Folder)
	text, _ := os.Readlink(Host(f.Folder + "/epoch"))
	return text
}

// announce begins a new epoch.
func (f *FS) announce() error { return f.putLink(f.Folder+"/epoch", rand.Text()) }

// Transparent reports whether a call that changes nothing may go straight to the host.
func (f *FS) Transparent() bool {
	if f.Start != "" || f.touched.Load() {
		return false
	}
	if f.epoch() != "" {
		f.touched.Store(true)
	}
	return !f.touched.Load()
}

func (f *FS) folders() *folderCache {
	cache := f.cache.Load()
	if epoch := f.epoch(); cache == nil || cache.epoch != epoch || cache.size.Load() > maxFolders {
		cache = &folderCache{epoch: epoch}
		f.cache.Store(cache)
	}
	return cache
}

// get returns the caller's own copy of the folder at path, or else what find finds there.
func (c *folderCache) get(parent *node, path string, find func() (*node, error)) (*node, error) {
	if known, ok := c.nodes.Load(path); ok {
		n := known.(node)
		n.parent = parent
		return &n, nil
	}
	n, err := find()
	if err == nil && n.isDir() {
		c.nodes.Store(path, *n)
		c.size.Add(1)
	}
	return n, err
}
