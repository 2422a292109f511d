package hook

// A build with the patched standard library replaces this file; see stdpatch.Installer.

// Available says that the standard library is patched.
const Available = false

// Install sets the hooks, once, before the program's own code runs. It returns the environment
// variables that the standard library has read while it was initialised.
func Install(Table, Lister) (read []string) { panic("this program only runs under skel") }
