package rewrite

import "strings"

// standIns lists what happens to the names of one standard package. Each field
// is a list separated by spaces. The stand-ins live in a package with the same
// path under simulate/process/std.
type standIns struct {
	names     string // replaced by the stand-in of the same name
	variables string // reached through a function of the same name, which returns the rank's
	members   string // replaced by the field or method of what the function holder returns
	holder    string
	methods   string // Type.Method, called on the result of WrapType

	sited       string // functions and methods that may block or end the rank
	unsupported string // functions that fail the rank when called
	unconfined  string // functions that do so in a sandbox, which they would escape
}

const randomFunctions = "ExpFloat64 Float32 Float64 Int NormFloat64 Perm Shuffle Uint32 Uint64 "

func standInsOf(path string) standIns {
	switch path {
	case "context":
		return standIns{names: `AfterFunc WithCancel WithCancelCause WithDeadline WithDeadlineCause WithTimeout WithTimeoutCause`}
	case "fmt":
		return standIns{names: "Print Printf Println Scan Scanf Scanln"}
	case "io":
		return standIns{names: "Pipe PipeReader PipeWriter", sited: "PipeReader.Read PipeWriter.Write"}
	case "io/ioutil":
		return standIns{names: "ReadDir ReadFile TempDir TempFile WriteFile"}
	case "log":
		return standIns{
			names:   "Default Fatal Fatalf Fatalln New SetOutput Writer",
			members: "Flags Output Panic Panicf Panicln Prefix Print Printf Println SetFlags SetPrefix",
			holder:  "Default",
			methods: "Logger.Fatal Logger.Fatalf Logger.Fatalln Logger.SetOutput Logger.Writer",
			sited:   "Fatal Fatalf Fatalln Logger.Fatal Logger.Fatalf Logger.Fatalln",
		}
	case "log/slog":
		return standIns{
			names:   "Default New SetDefault",
			methods: "Logger.Handler",
			members: "Debug DebugContext Error ErrorContext Info InfoContext Log LogAttrs Warn WarnContext With",
			holder:  "Default",
		}
	case "flag":
		return standIns{sited: "Parse FlagSet.Parse"}
	case "maps":
		return standIns{names: "All Clone Collect Copy DeleteFunc EqualFunc Insert Keys Values"}
	case "math/rand":
		return standIns{names: "Seed", members: randomFunctions + "Int31 Int31n Int63 Int63n Intn Read", holder: "Global"}
	case "math/rand/v2":
		return standIns{
			names:   "N",
			members: randomFunctions + "Int32 Int32N Int64 Int64N IntN Uint Uint32N Uint64N UintN",
			holder:  "Global",
		}
	case "os":
		return standIns{
			names:     "Chdir Clearenv Environ Exit ExpandEnv Getenv Getpid Getwd Hostname LookupEnv Setenv Unsetenv",
			variables: "Args Stderr Stdin Stdout",
			members: `Chmod Chown Chtimes CopyFS Create CreateTemp DirFS Lchown Link Lstat Mkdir MkdirAll MkdirTemp
				Open OpenFile ReadDir ReadFile Readlink Remove RemoveAll Rename Stat Symlink Truncate WriteFile`,
			holder:     "Files",
			methods:    "File.Chdir File.Chmod File.Chown",
			sited:      "Exit",
			unconfined: "OpenInRoot OpenRoot StartProcess",
		}
	case "os/exec":
		return standIns{methods: "Cmd.CombinedOutput Cmd.Output Cmd.Run Cmd.Start", sited: "Cmd.CombinedOutput Cmd.Output Cmd.Run Cmd.Start"}
	case "os/signal":
		return standIns{names: "Ignore Notify NotifyContext"}
	case "path/filepath":
		return standIns{names: "Abs EvalSymlinks Glob Walk WalkDir"}
	case "reflect":
		return standIns{
			names:       "MapIter",
			methods:     "Value.Close Value.MapKeys Value.MapRange Value.Recv Value.Send Value.SetIterKey Value.SetIterValue Value.TryRecv Value.TrySend",
			sited:       "Value.Close Value.Recv Value.Send Value.TryRecv Value.TrySend",
			unsupported: "Select",
		}
	case "runtime":
		return standIns{
			names: "AddCleanup GC GOMAXPROCS Gosched LockOSThread NumCPU NumGoroutine SetFinalizer UnlockOSThread",
			sited: "Goexit Gosched",
		}
	case "runtime/pprof":
		return standIns{names: "StartCPUProfile StopCPUProfile"}
	case "sync":
		return standIns{
			names: "Cond Map Mutex NewCond Once OnceFunc OnceValue OnceValues Pool RWMutex WaitGroup",
			sited: `Cond.Wait Mutex.Lock Mutex.Unlock Once.Do RWMutex.Lock RWMutex.RLock RWMutex.RUnlock RWMutex.Unlock
				WaitGroup.Go WaitGroup.Wait`,
		}
	case "sync/atomic":
		return standIns{names: `Bool Int32 Int64 Pointer Uint32 Uint64 Uintptr Value
			AddInt32 AddInt64 AddUint32 AddUint64 AddUintptr
			AndInt32 AndInt64 AndUint32 AndUint64 AndUintptr OrInt32 OrInt64 OrUint32 OrUint64 OrUintptr
			CompareAndSwapInt32 CompareAndSwapInt64 CompareAndSwapPointer CompareAndSwapUint32 CompareAndSwapUint64 CompareAndSwapUintptr
			LoadInt32 LoadInt64 LoadPointer LoadUint32 LoadUint64 LoadUintptr
			StoreInt32 StoreInt64 StorePointer StoreUint32 StoreUint64 StoreUintptr
			SwapInt32 SwapInt64 SwapPointer SwapUint32 SwapUint64 SwapUintptr`}
	case "syscall":
		return standIns{
			names:       "Exit Getpid",
			sited:       "Exit",
			unsupported: "Chdir Exec Fchdir",
			unconfined: `Chmod Chown Creat Fchmod Fchmodat Fchown Fchownat ForkExec Lchown Link Mkdir Mkdirat Mkfifo Mknod Open Openat
				Rename Renameat Rmdir StartProcess Symlink Truncate Unlink Unlinkat Utimes UtimesNano`,
		}
	case "time":
		return standIns{names: "After AfterFunc NewTicker NewTimer Now Since Sleep Tick Ticker Timer Until", sited: "AfterFunc Sleep"}
	}
	return standIns{}
}

// PrivateModule holds the program's copies of standard packages.
const PrivateModule = "skel.invalid/std"

// IsPrivate reports whether a program gets its own copy of a standard package,
// rewritten to have per-rank variables. That suits a package with much hidden
// state whose types the rest of the standard library does not hand out.
func IsPrivate(path string) bool {
	return path == "flag" || path == "encoding/gob" || path == "internal/saferio" // which gob needs
}

// PrivatePath returns the import path of the copy of a standard package.
func PrivatePath(path string) string {
	return PrivateModule + "/" + strings.TrimPrefix(path, "internal/")
}
