package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"syscall"

	"github.com/goskel/skel/simulate/process/overlay"
)

const (
	// Variable holds the descriptor on which a process reaches its supervisor.
	Variable = "SKEL_GUARD"
	// TrustVariable, unless empty, lets a program run without the guard.
	TrustVariable = "SKEL_UNGUARDED"
)

// Settings tell a supervisor what to do.
type Settings struct {
	Overlay overlay.Config
	// Level is that of the guarded process's calls, and of the programs that it starts now.
	Level overlay.Level
	// SharedMemory leaves /dev/shm to the process, since its MPI library keeps files there.
	SharedMemory bool
	// Suspended leaves all calls of the process itself alone.
	Suspended bool
}

// Trusted reports whether the user has turned the guard off.
func Trusted() bool { return os.Getenv(TrustVariable) != "" }

// Refusal says that the guard cannot be had for a cause, and what to do. what names the code that needs it.
func Refusal(what string, cause error) error {
	return fmt.Errorf("%s could change your files, which this run must leave alone, and this system cannot confine it: %w\n"+
		"run it on Linux 5.9 or later; or, if it changes no file or you work in a copy, set %s=1", what, cause, TrustVariable)
}

// A Client is a guarded process's line to its supervisor.
type Client struct {
	fd       int
	mu       sync.Mutex
	settings Settings
}

// Connect takes the line that this process was started with. It returns nil if there is none.
func Connect() *Client {
	fd, err := strconv.Atoi(os.Getenv(Variable))
	if os.Unsetenv(Variable); err != nil {
		return nil
	}
	syscall.CloseOnExec(fd)
	return &Client{fd: fd}
}

// Enter puts the process under the guard, for good.
func (c *Client) Enter(s Settings) error {
	c.settings = s
	if err := c.tell(nil); err != nil {
		return err
	}
	listener, err := installFilter()
	if err != nil {
		return err
	}
	defer syscall.Close(listener)
	return c.tell(syscall.UnixRights(listener))
}

// SetLevel returns once the supervisor applies that level.
func (c *Client) SetLevel(level overlay.Level) { c.change(func(s *Settings) { s.Level = level }) }

// Suspend turns the guard off or on again, for this process but not for those that it has started.
func (c *Client) Suspend(off bool) { c.change(func(s *Settings) { s.Suspended = off }) }

func (c *Client) change(edit func(*Settings)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.settings
	if edit(&c.settings); c.settings != before {
		c.tell(nil) // Without a supervisor, every call on a file fails.
	}
}

// tell sends the settings, and waits for an answer: "ok", or what is wrong.
func (c *Client) tell(rights []byte) error {
	message, err := json.Marshal(c.settings)
	if err != nil {
		return err
	}
	if _, err := retry(func() (int, error) { return syscall.SendmsgN(c.fd, message, rights, nil, 0) }); err != nil {
		return err
	}
	answer := make([]byte, 1024)
	n, err := retry(func() (int, error) { return syscall.Read(c.fd, answer) })
	if err == nil && string(answer[:n]) != agreed {
		err = errors.New(string(answer[:n]))
	}
	return err
}

const agreed = "ok"

func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != syscall.EINTR {
			return n, err
		}
	}
}
