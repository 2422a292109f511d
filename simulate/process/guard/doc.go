// Package guard gives an overlay to code that makes system calls by itself: C, assembly, package
// golang.org/x/sys/unix, and the programs that a rank starts.
//
// The guarded process installs a seccomp filter, which all its threads and children inherit. The
// kernel then holds each call that names a file until a [Supervisor] in the parent process has
// answered. Where the overlay has nothing else at that name, the call goes on as it is. Otherwise
// the supervisor makes it on the overlay's file and hands over the result; see seccomp_unotify(2).
//
// That protects files from a program that means no harm. It is no barrier against one that does.
// It needs Linux 5.9 on x86-64 or arm64.
package guard
