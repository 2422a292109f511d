//go:build linux && (amd64 || arm64)

package guard

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"syscall"
	"unsafe"
)

// From linux/seccomp.h and linux/prctl.h.
const (
	setNoNewPrivileges = 38
	setModeFilter      = 1

	flagAllThreads     = 1<<0 | 1<<4 // TSYNC and TSYNC_ESRCH
	flagNewListener    = 1 << 3
	flagWaitKillable   = 1 << 5
	verdictAllow       = 0x7fff0000
	verdictNotify      = 0x7fc00000
	verdictUnsupported = 0x00050000 | uint32(syscall.ENOSYS)

	// The offsets in struct seccomp_data.
	offsetNumber, offsetArchitecture = 0, 4
)

// Calls that could reach a file in a way that the table does not know seem not to exist, and
// their callers fall back on older ones.
const (
	sysIOUringSetup = 425
	sysOpenat2      = 437
	firstUnknown    = 463
)

func threadID() int { return syscall.Gettid() }

func installFilter() (listener int, err error) {
	code := filter()
	program := syscall.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if _, _, failure := syscall.RawSyscall6(syscall.SYS_PRCTL, setNoNewPrivileges, 1, 0, 0, 0, 0); failure != 0 {
		return -1, fmt.Errorf("prctl: %w", failure)
	}
	// Since Linux 5.19, a signal can be kept from restarting a call that the supervisor has begun.
	for _, extra := range []uintptr{flagWaitKillable, 0} {
		fd, _, failure := syscall.Syscall(sysSeccomp, setModeFilter, flagAllThreads|flagNewListener|extra, uintptr(unsafe.Pointer(&program)))
		if failure == 0 {
			return int(fd), nil
		}
		err = fmt.Errorf("seccomp: %w", failure)
	}
	return -1, err
}

func filter() (code []syscall.SockFilter) {
	load := func(offset uint32) {
		code = append(code, syscall.SockFilter{Code: syscall.BPF_LD | syscall.BPF_W | syscall.BPF_ABS, K: offset})
	}
	decide := func(verdict uint32) {
		code = append(code, syscall.SockFilter{Code: syscall.BPF_RET | syscall.BPF_K, K: verdict})
	}
	// when and unless decide by a comparison of what was loaded.
	when := func(comparison uint16, value, verdict uint32) {
		code = append(code, syscall.SockFilter{Code: syscall.BPF_JMP | comparison, K: value, Jf: 1})
		decide(verdict)
	}
	unless := func(value, verdict uint32) {
		code = append(code, syscall.SockFilter{Code: syscall.BPF_JMP | syscall.BPF_JEQ, K: value, Jt: 1})
		decide(verdict)
	}
	load(offsetArchitecture)
	unless(architecture, verdictUnsupported)
	load(offsetNumber)
	when(syscall.BPF_JGE, firstUnknown, verdictUnsupported)
	when(syscall.BPF_JEQ, sysIOUringSetup, verdictUnsupported)
	when(syscall.BPF_JEQ, sysOpenat2, verdictUnsupported)
	for _, number := range slices.Sorted(maps.Keys(calls)) {
		when(syscall.BPF_JEQ, uint32(number), verdictNotify)
	}
	decide(verdictAllow)
	return code
}
