package summary

import (
	"slices"
	"strings"
)

// Stdin is the state behind standard input.
const Stdin = "os.Stdin"

const (
	flagState = "flag"
	logState  = "log"
	stdout    = "os.Stdout"
)

var (
	formatters = []string{"String", "Error", "Format", "GoString", "LogValue"}
	streams    = []string{
		"Read", "ReadAt", "ReadByte", "ReadRune", "ReadFrom", "UnreadByte", "UnreadRune", "Peek", "Discard", "Seek",
		"Write", "WriteAt", "WriteByte", "WriteRune", "WriteString", "WriteTo", "Flush", "Close",
	}
	codecs = slices.Concat(streams, []string{
		"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText", "MarshalBinary", "UnmarshalBinary",
		"AppendText", "AppendBinary", "GobEncode", "GobDecode", "IsZero",
	})
	wrappers = []string{"Error", "Is", "As", "Unwrap"}
	sources  = []string{"Int63", "Uint64", "Seed"}
)

// isStateless reports whether a standard package keeps nothing between calls but in the
// values that it hands out.
func isStateless(pkg string) bool {
	root, _, _ := strings.Cut(pkg, "/")
	switch root {
	case "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "encoding", "errors", "fmt", "go",
		"hash", "html", "image", "index", "io", "iter", "maps", "math", "path", "reflect", "regexp", "slices", "sort",
		"strconv", "strings", "sync", "text", "time", "unicode", "unique", "weak":
		return true
	}
	return pkg == "crypto/md5" || strings.HasPrefix(pkg, "crypto/sha") || pkg == "net/url" || pkg == "net/netip"
}

// standard looks a function of the standard library up.
func (c callee) standard() (Summary, bool) {
	switch c.pkg {
	case "math", "math/cmplx":
		return Summary{Total: !c.is("Jn", "Yn")}, true
	case "fmt":
		return c.ofFmt(), true
	case "log", "log/slog":
		return c.ofLog(), true
	case "flag":
		return c.ofFlag(), true
	case "os", "io/ioutil":
		return c.ofOS()
	case "time":
		return c.ofTime(), true
	case "math/rand", "math/rand/v2":
		return c.ofRand(), true
	case "runtime", "runtime/debug":
		return c.ofRuntime(), true
	case "sync", "sync/atomic", "context":
		return c.ofSync(), true
	}
	return c.ofStateless(), isStateless(c.pkg)
}

func (c callee) ofFmt() Summary {
	switch {
	case c.receiver != "" && c.is("String", "GoString"):
		return Summary{Methods: formatters}
	case c.startsWith("Print"):
		return Summary{Role: Print, State: stdout, Retains: true, Fresh: true, Methods: formatters}
	case c.startsWith("Fprint"):
		return Summary{Role: Print, Shares: First, Methods: slices.Concat(formatters, streams)}
	case c.startsWith("Sprint"):
		return Summary{Methods: formatters}
	case c.is("Errorf"):
		return Summary{Aliases: true, Methods: formatters}
	case c.startsWith("Append"):
		return Summary{Shares: First, Methods: formatters}
	case c.startsWith("Scan"):
		return Summary{Shares: AllArgs, State: Stdin, AnyMethod: true}
	}
	return Stateless()
}

func (c callee) ofLog() Summary {
	printing := Summary{Role: Print, State: logState, Retains: true, Fresh: true, Methods: slices.Concat(formatters, streams)}
	if c.receiver != "" {
		printing.Shares = First
	}
	switch {
	case c.startsWith("Fatal"):
		return Summary{Role: Abort, Total: true, Methods: formatters}
	case c.startsWith("Panic"):
		return Summary{Role: Panic, Methods: formatters}
	case c.startsWith("Print"):
		return printing
	case c.receiver == "" && c.is("SetPrefix", "SetFlags"):
		return Summary{Role: Configure}
	case c.pkg == "log/slog" && c.startsWith("Debug", "Info", "Warn", "Error", "Log") && !c.is("LogValue", "LogValuer"):
		printing.AnyMethod = true // a handler may be the program's own
		return printing
	case c.pkg == "log/slog" && c.receiver == "" && !c.startsWith("Set", "Default", "With"), c.is("New"):
		return Stateless()
	}
	return Summary{Shares: AllArgs, State: logState, Retains: true, AnyMethod: true}
}

// Flags are defined and parsed whether or not they matter, so that a skeleton accepts the
// command lines that its original does.
func (c callee) ofFlag() Summary {
	s := Summary{Shares: AllArgs, Retains: true, Methods: slices.Concat(codecs, []string{"Set", "String", "Get", "IsBoolFlag"})}
	if c.receiver == "" {
		s.State = flagState
	}
	switch {
	case c.is("Arg", "Args", "NArg", "NFlag", "Parsed"):
		return Summary{State: s.State, Observes: true}
	case c.is("Output"):
		return Summary{}
	case c.is("Parse"):
		s.Role = Configure
	case c.is("Bool", "Duration", "Float64", "Int", "Int64", "String", "Uint", "Uint64"):
		s.Fresh = true
	}
	return s
}

func (c callee) ofOS() (Summary, bool) {
	switch {
	case c.receiver == "File" && c.startsWith("Write") && !c.is("WriteTo"):
		return Summary{Shares: First}, true
	case c.receiver == "File" || c.is("ReadAll", "NopCloser"):
		return Summary{Shares: AllArgs, Methods: streams}, true
	case c.receiver != "":
		return Summary{}, false
	case c.is("Exit"):
		return Summary{Role: Exit}, true
	case c.is("Setenv", "Unsetenv", "Clearenv", "Chdir"):
		return Summary{Role: Configure, Files: Reading}, true
	case c.startsWith("Get", "Is", "User") || c.is("LookupEnv", "Environ", "ExpandEnv", "Expand", "Hostname", "TempDir", "Executable") && c.pkg == "os":
		return Summary{Methods: wrappers, Environment: strings.Contains(strings.ToLower(c.name), "env")}, true
	case c.is("Open"):
		return Summary{Files: Reading, Opens: Reading}, true
	case c.is("ReadFile", "ReadDir", "Stat", "Lstat", "Readlink"):
		return Summary{Files: Reading}, true
	case c.is("Create", "CreateTemp", "TempFile"):
		return Summary{Files: Finding | Writing, Opens: Writing}, true
	case c.is("OpenFile"):
		return Summary{Files: Reading | Writing, Opens: Reading | Writing}, true
	case c.is("WriteFile"):
		return Summary{Files: Finding | Writing}, true
	case c.startsWith("Mkdir"):
		return Summary{Files: Finding | Writing | Arranging}, true
	case c.is("Rename", "Truncate", "Link", "Symlink", "Chmod") || c.startsWith("Remove"):
		return Summary{Files: Reading | Writing | Arranging}, true
	}
	unknown := Unknown(c.pkg)
	unknown.Opens = Reading | Writing
	return unknown, true
}

func (c callee) ofTime() Summary {
	switch {
	case c.receiver == "" && c.is("Now", "Since", "Until"):
		return Summary{Role: Clock}
	case c.receiver == "" && c.is("Sleep", "After", "AfterFunc", "NewTimer", "NewTicker", "Tick"),
		c.receiver == "Timer", c.receiver == "Ticker":
		return Summary{Role: Synchronise, Shares: AllArgs}
	case c.startsWith("Append", "Unmarshal", "GobDecode"):
		return Summary{Shares: AllArgs}
	}
	return Summary{State: c.pkg, Observes: true} // time.Local
}

func (c callee) ofRand() Summary {
	s := Summary{Methods: sources}
	switch {
	case c.startsWith("New", "Append") || c.is("Read"):
		s.Shares = AllArgs
	case c.receiver != "":
		s.Shares = First
	}
	if c.receiver == "" && !c.startsWith("New") {
		s.State = c.pkg
	}
	return s
}

func (c callee) ofRuntime() Summary {
	switch {
	case c.is("Goexit", "Gosched"):
		return Summary{Role: Synchronise}
	case c.is("GOMAXPROCS", "SetDefaultGOMAXPROCS"):
		return Summary{Role: Configure}
	}
	return Stateless()
}

func (c callee) ofSync() Summary {
	switch c.receiver {
	case "Pool":
		return Summary{Holds: true}
	case "Map", "Value", "Pointer":
		return Summary{Role: Synchronise, Holds: true}
	}
	s := Summary{Role: Synchronise, Shares: AllArgs, Methods: []string{"Lock", "Unlock", "Done", "Err", "Value", "Deadline", "AfterFunc"}}
	switch {
	case c.pkg == "context":
		s.Blind = true
	case c.receiver == "WaitGroup" || c.receiver == "Once":
		s.Shares = First // the function runs now or in a goroutine, and is not kept for later calls
	case c.pkg == "sync/atomic" && c.startsWith("Add", "Load") && !strings.HasSuffix(c.name, "Pointer"):
		s.Total = true // a sum matters only to those who use it
	}
	return s
}

func (c callee) ofStateless() Summary {
	root, _, _ := strings.Cut(c.pkg, "/")
	s := Stateless()
	switch root {
	case "bufio", "bytes", "strings", "strconv", "compress", "unicode", "math", "regexp":
		s = Summary{Shares: AllArgs, Methods: streams}
	case "errors":
		s = Summary{Shares: AllArgs, Methods: wrappers}
	}
	switch c.pkg {
	case "io":
		s = Summary{Shares: AllArgs, Methods: streams}
	case "encoding/json", "encoding/csv":
		s = Summary{Shares: AllArgs, Methods: codecs, ExportedOnly: true}
	case "encoding/gob": // type numbers, and so sizes, follow the order of first use
		s = Summary{Shares: AllArgs, Methods: codecs, ExportedOnly: true, State: c.pkg}
	case "io/fs", "path/filepath", "text/template", "html/template", "archive/zip", "go/parser", "go/build", "go/importer":
		if c.pkg != "path/filepath" || c.is("Glob", "Walk", "WalkDir", "EvalSymlinks") {
			s.Files = Reading
		}
	}
	function := c.receiver == ""
	switch {
	case c.pkg == "sort" && c.is("Slice", "SliceStable"):
		return Summary{Permutes: true}
	case c.is("overlaps"):
		return Summary{Blind: true}
	case c.pkg == "io" && (c.is("Pipe") || strings.HasPrefix(c.receiver, "Pipe")):
		s.Role = Synchronise
	case !function && c.is("Write", "WriteAt", "WriteAll") && c.pkg != "archive/zip",
		c.receiver == "Encoder" && c.is("Encode"),
		c.pkg == "encoding/binary" && c.is("Write"):
		s.Shares = First
	case root == "bytes" && c.is("NewBuffer"):
	case function && (root == "bytes" || root == "strings" || c.pkg == "path/filepath" && c.is("Join")),
		function && root == "errors" && !c.is("As"),
		(root == "bytes" || root == "strings" || root == "bufio") && c.is("String", "Len", "Cap", "Bytes", "Text", "Err"):
		s.Shares, s.Aliases = NoArgs, true
	case function && c.startsWith("Marshal", "Sum", "Checksum"), c.is("EncodeToString", "DeepEqual", "TypeOf"),
		c.pkg == "encoding/binary" && c.is("Size"):
		s.Shares = NoArgs
	}
	return s
}
