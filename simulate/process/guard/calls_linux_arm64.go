package guard

import "syscall"

const (
	architecture = 0xc00000b7 // AUDIT_ARCH_AARCH64

	sysFstatat   = syscall.SYS_FSTATAT
	sysRenameat2 = syscall.SYS_RENAMEAT2
	sysSeccomp   = syscall.SYS_SECCOMP
	sysStatx     = 291
)

func olderCalls() map[int32]call { return nil }
