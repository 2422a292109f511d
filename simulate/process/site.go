package process

import "github.com/goskel/skel/simulate"

// A Site indexes the run's site table.
type Site = simulate.SiteID

// SetSite says where the running task is. With simulate.NoSite, which code in
// an adapter passes, the task stays at its caller's site.
func SetSite(site Site) {
	if site != simulate.NoSite {
		simulate.Current().SetSite(site)
	}
}

// At sets the site once value has been evaluated, and returns value.
func At[T any](site Site, value T) T {
	simulate.Current().SetSite(site)
	return value
}
