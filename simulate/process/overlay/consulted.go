package overlay

import "path/filepath"

// Consulted returns the absolute names of the host's files on which the program may have depended,
// also by their absence. A folder's entry is true if it was listed.
func (f *FS) Consulted() map[string]bool { return f.consulted }

func (f *FS) consult(name string, p place, lists bool) {
	if p.node != nil && p.node.private {
		return
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(f.workDir(), name)
	}
	f.consulted[name] = f.consulted[name] || lists
}
