package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/goskel/skel/simulate/stopwatch"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scenario files")

// lazyGC makes the many short-lived compilers and linkers about a quarter cheaper.
const lazyGC = "400"

func TestMain(m *testing.M) {
	os.Setenv("GOGC", lazyGC)
	testscript.Main(m, map[string]func(){"skel": main})
}

// TestScenarios runs each file in testdata/script. Beside testscript's own
// commands, a scenario has those below.
func TestScenarios(t *testing.T) {
	t.Parallel()
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Condition: func(name string) (bool, error) {
			if name != "slow" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Getenv("SKEL_SLOW") != "", nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
			env.Setenv("GOPROXY", "off")
			env.Setenv(stopwatch.NoWaitVariable, "1") // Scenarios run side by side, and must print the same on any host.
			env.Setenv("GOGC", lazyGC)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":    command("STATUS PROGRAM [ARG...]", exits),
			"use":      command("PROGRAM", use),
			"replace":  command("FILE OLD NEW", replace),
			"halve":    command("FILE", halve),
			"snapshot": command("DIR", snapshot),
			"await":    command("PATTERN", await),
		},
	})
}

func command(usage string, do func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	required, _, _ := strings.Cut(usage, "[")
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < len(strings.Fields(required)) {
			ts.Fatalf("cannot be negated, and takes %s", usage)
		}
		do(ts, args)
	}
}

// exits is exec for a program that must end with a certain status.
func exits(ts *testscript.TestScript, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// use copies a folder of testdata/programs into the scenario.
func use(ts *testscript.TestScript, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(filepath.Join("testdata", "programs", args[0]))))
}

// replace edits text that must occur exactly once in a file.
func replace(ts *testscript.TestScript, args []string) {
	text := ts.ReadFile(args[0])
	if count := strings.Count(text, args[1]); count != 1 {
		ts.Fatalf("%q occurs %d times in:\n%s", args[1], count, text)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o666))
}

// halve cuts off the second half of a file.
func halve(ts *testscript.TestScript, args []string) {
	ts.Check(os.Truncate(ts.MkAbs(args[0]), int64(len(ts.ReadFile(args[0]))/2)))
}

// snapshot prints all that is in a folder, with a hash of each file.
func snapshot(ts *testscript.TestScript, args []string) {
	out, folder := ts.Stdout(), os.DirFS(ts.MkAbs(args[0]))
	ts.Check(fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			fmt.Fprintln(out, name+"/")
			return err
		}
		data, err := fs.ReadFile(folder, name)
		fmt.Fprintf(out, "%s %x\n", name, sha256.Sum256(data))
		return err
	}))
}

// await waits for a program in the background to create a file.
func await(ts *testscript.TestScript, args []string) {
	for giveUp := time.Now().Add(3 * time.Minute); time.Now().Before(giveUp); time.Sleep(20 * time.Millisecond) {
		if found, _ := filepath.Glob(ts.MkAbs(args[0])); found != nil {
			return
		}
	}
	ts.Fatalf("%s never appeared", args[0])
}
