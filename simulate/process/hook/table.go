package hook

// A Table holds the hooks. One that is nil leaves its calls alone.
//
// A dir is the descriptor of the folder from which a relative name starts, or is negative for the
// working directory. Most hooks return the name on which the call is then made. Those that return
// done may have made it themselves.
//
// This file is also compiled into package syscall, and so imports nothing.
type Table struct {
	Look      func(dir int, name string, follow bool) (string, error)
	Open      func(dir int, name string, flag int) (string, error)
	Alter     func(dir int, name string, follow bool) (string, error)
	Make      func(dir int, name string, folder bool) (string, error)
	Link      func(fromDir int, from string, toDir int, to string, follow bool) (string, string, error)
	Remove    func(dir int, name string, folder bool) (done bool, err error)
	Rename    func(fromDir int, from string, toDir int, to string) (done bool, err error)
	RemoveAll func(name string) (done bool)
	// AlterOpen returns the descriptor whose file takes a change of attributes. If that is a new one, the call closes it.
	AlterOpen func(fd int) (int, error)
	// Read is told that an open file is about to be read or measured.
	Read func(fd int, name string)
	// Bind and Connect take the path of a Unix socket, or "" for any other address.
	Bind    func(name string) (string, error)
	Connect func(name string) (string, error)
	// Start returns the executable and the working directory with which a program is started.
	Start func(program, dir string) (string, string, error)

	// Chdir is told that the working directory is about to change.
	Chdir func()
	Getwd func() (dir string, done bool)
	// ModTime is told that a file's date is asked for.
	ModTime func()
	// TempName returns the part of a temporary file's name that is otherwise random.
	TempName func() string
	Exit     func(code int)
	Kill     func(pid, signal int) (done bool, err error)

	Getenv   func(name string) (value string, found bool)
	Environ  func() []string
	Setenv   func(name, value string) error
	Unsetenv func(name string) error
	Clearenv func()
}
