package guard

import "syscall"

const (
	architecture = 0xc000003e // AUDIT_ARCH_X86_64

	sysFstatat   = syscall.SYS_NEWFSTATAT
	sysRenameat2 = 316
	sysSeccomp   = 317
	sysStatx     = 332
)

// olderCalls are the forms without a folder's descriptor, which newer architectures lack.
func olderCalls() map[int32]call {
	stat := []buffer{{at: 1, size: statSize, filled: true}}
	return map[int32]call{
		syscall.SYS_OPEN:      {action: opens, flags: 1},
		syscall.SYS_CREAT:     {action: creates},
		syscall.SYS_STAT:      {action: looks, buffers: stat},
		syscall.SYS_LSTAT:     {action: looks, noFollow: true, buffers: stat},
		syscall.SYS_ACCESS:    {action: looks},
		syscall.SYS_READLINK:  {action: looks, noFollow: true, buffers: []buffer{{at: 1, sizeAt: 2, filled: true}}},
		syscall.SYS_CHMOD:     {action: alters},
		syscall.SYS_CHOWN:     {action: alters},
		syscall.SYS_LCHOWN:    {action: alters, noFollow: true},
		syscall.SYS_UTIME:     {action: alters, buffers: []buffer{{at: 1, size: timesSize / 2}}},
		syscall.SYS_UTIMES:    {action: alters, buffers: []buffer{{at: 1, size: timesSize}}},
		syscall.SYS_FUTIMESAT: {action: alters, at: true, name: 1, buffers: []buffer{{at: 2, size: timesSize}}},
		syscall.SYS_MKDIR:     {action: makesDir},
		syscall.SYS_MKNOD:     {action: makes},
		syscall.SYS_SYMLINK:   {action: makes, name: 1, buffers: []buffer{{at: 0}}},
		syscall.SYS_LINK:      {action: links, newName: 1, noFollow: true},
		syscall.SYS_UNLINK:    {action: unlinks},
		syscall.SYS_RMDIR:     {action: removesDir},
		syscall.SYS_RENAME:    {action: renames, newName: 1},
	}
}
