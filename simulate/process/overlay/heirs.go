package overlay

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
)

// A private rename or link gives a file of the host an heir: another name, under which the
// original would have preserved it. A real change must find the heirs of what it displaces.

// heirsAt returns the folder that lists the names below which a note has put the host's path.
func (f *FS) heirsAt(host string) string { return f.stored("heirs", host) + "/\x01names" }

// bequeath records that the host's path lies below another name, as after a private rename or link.
func (f *FS) bequeath(host, heir string) error {
	if !f.Keeps || host == "" || host == heir {
		return nil
	}
	if err := os.MkdirAll(Host(f.heirsAt(host)), 0o700); err != nil {
		return err
	}
	return unlessExists(os.Symlink(heir, Host(fmt.Sprintf("%s/%x", f.heirsAt(host), sha256.Sum256([]byte(heir))))))
}

// heirsOf returns the other names of the view below which the host's path lies.
func (f *FS) heirsOf(host string) (heirs []*node) {
	for dir := host; dir != "/"; dir = path.Dir(dir) {
		records, _ := readHostDir(f.heirsAt(dir))
		for _, record := range records {
			heir, _ := os.Readlink(Host(f.heirsAt(dir) + "/" + record.Name()))
			if n, err := f.resolve(Name{Path: heir + host[len(dir):]}, false); err == nil && n.below == host && n.path != host {
				heirs = append(heirs, n)
			}
		}
	}
	return heirs
}

// bequeathInside records the heirs in a folder that has moved.
func (f *FS) bequeathInside(dir string) error {
	if !f.Keeps {
		return nil
	}
	entries, err := readHostDir(f.stored("notes", dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() {
			err = f.bequeathInside(join(dir, entry.Name()))
		} else if below, _ := f.readNote(&node{path: dir}, belowNote); entry.Name() == belowNote && below != nothing {
			err = f.bequeath(below, dir)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
