package rewrite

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
}

const randomFunctions = "ExpFloat64 Float32 Float64 Int NormFloat64 Perm Shuffle Uint32 Uint64 "

func standInsOf(path string) standIns {
	switch path {
	case "fmt":
		return standIns{names: "Print Printf Println Scan Scanf Scanln"}
	case "io":
		return standIns{names: "Pipe PipeReader PipeWriter", sited: "PipeReader.Read PipeWriter.Write"}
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
			names:   "Default New SetDefault SetLogLoggerLevel",
			methods: "Logger.Handler",
			members: "Debug DebugContext Error ErrorContext Info InfoContext Log LogAttrs Warn WarnContext With",
			holder:  "Default",
		}
	case "flag":
		return standIns{sited: "Parse FlagSet.Parse"}
	case "math/rand":
		return standIns{names: "Seed", members: randomFunctions + "Int31 Int31n Int63 Int63n Intn Read", holder: "Global"}
	case "math/rand/v2":
		return standIns{
			names:   "N",
			members: randomFunctions + "Int32 Int32N Int64 Int64N IntN Uint Uint32N Uint64N UintN",
			holder:  "Global",
		}
	case "os":
		return standIns{names: "Exit FindProcess Getpid Hostname", variables: "Args Stderr Stdin Stdout", sited: "Exit Process.Kill Process.Signal StartProcess"}
	case "os/exec":
		return standIns{sited: "Cmd.CombinedOutput Cmd.Output Cmd.Run Cmd.Start"}
	case "os/signal":
		return standIns{names: "Ignore Notify NotifyContext"}
	case "runtime/pprof":
		return standIns{names: "StartCPUProfile StopCPUProfile", unsupported: "NewProfile"}
	case "syscall":
		return standIns{names: "Exit Getpid Umask", sited: "Exit ForkExec Kill StartProcess", unsupported: "Exec"}
	}
	return schedulingStandInsOf(path)
}
