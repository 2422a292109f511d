package batch

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// mostInputs keeps a result small. One that depends on more files is run again every time.
const mostInputs = 1000

// volatile matches what is not the user's data, and differs at each look.
var volatile = regexp.MustCompile(`^/(dev|proc|sys)/`)

// An inputCache tells the state of files, each as it was when first asked for.
type inputCache struct{ states sync.Map }

// describe returns the state of each file that a run consulted. A folder that was listed ends in a slash.
func (c *inputCache) describe(consulted map[string]bool) map[string]string {
	inputs := map[string]string{}
	here, _ := os.Getwd()
	for path, listed := range consulted {
		if volatile.MatchString(path) {
			continue
		}
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
		if listed {
			path += "/"
		}
		inputs[path] = c.state(path)
	}
	return inputs
}

func (c *inputCache) unchanged(inputs map[string]string) bool {
	for path, state := range inputs {
		if c.state(path) != state {
			return false
		}
	}
	return true
}

func (c *inputCache) state(path string) string {
	state, _ := c.states.LoadOrStore(path, sync.OnceValue(func() string { return stateOf(path) }))
	return state.(func() string)()
}

func stateOf(path string) string {
	const largestRead = 64 << 20
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "absent"
	case strings.HasSuffix(path, "/"):
		entries, _ := os.ReadDir(path)
		return hashOf(fmt.Sprint(entries))
	case !info.Mode().IsRegular():
		return "present"
	case info.Size() > largestRead:
		return hashOf(fmt.Sprint(info.Size(), info.ModTime().Unix()))
	}
	file, err := os.Open(path)
	if err != nil {
		return "unreadable"
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "unreadable"
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}
