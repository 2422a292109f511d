package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

// GoCommand returns a go command to run in dir, a folder where a [Tree] was
// written. It works offline, and ignores the user's workspace and GOFLAGS,
// which describe another module.
func GoCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := goCommand(ctx, dir, args...)
	cmd.Env = append(cmd.Env, "GOWORK=off", "GOPROXY=off", "GOFLAGS=-mod=readonly -buildvcs=false")
	return cmd
}

// BuildEnv returns what a [GoCommand] must add to its environment to build one of p's trees.
func (p *Program) BuildEnv() []string {
	env := []string{"GOTOOLCHAIN=" + p.toolchain.name}
	if p.libraryDirs == nil {
		return env
	}
	// The tree is gone when the executable runs, so that must find shared libraries where they came from.
	flags := "CGO_LDFLAGS=" + os.Getenv("CGO_LDFLAGS")
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(p.libraryDirs))) {
		flags += " '-Wl,-rpath," + dir + "'"
	}
	return append(env, flags)
}

func goCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GO111MODULE=on", "GOPACKAGESDRIVER=off")
	return cmd
}

// output runs a go command, and turns a failure into what the command said.
func output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("skel needs the go command, %s or later, on PATH; see https://go.dev/dl", runtimeLanguage)
	}
	return out, err
}
