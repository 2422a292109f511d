package process

import (
	"reflect"
	"strings"
)

// Starting returns cmd, an *exec.Cmd that is about to be started at that site. The library
// copies its streams on goroutines of its own, while other ranks run, so those must not be the program's code.
func Starting[Cmd any](site Site, cmd *Cmd) *Cmd {
	if cmd == nil {
		return nil
	}
	for _, name := range []string{"Stdin", "Stdout", "Stderr"} {
		stream := reflect.ValueOf(cmd).Elem().FieldByName(name)
		if stream.IsNil() {
			continue
		}
		t := stream.Elem().Type()
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if root, _, _ := strings.Cut(t.PkgPath(), "/"); root == "main" || strings.Contains(root, ".") || registered[t.PkgPath()] != nil {
			SetSite(site)
			Refuse("starting a command whose " + name + " is a " + t.String() + ", and not a file or a buffer,")
		}
	}
	return cmd
}
