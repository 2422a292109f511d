#include "textflag.h"

// func fetch(start, size uintptr)
TEXT ·fetch(SB), NOSPLIT, $0-16
	MOVQ	start+0(FP), AX
	MOVQ	size+8(FP), BX
	ADDQ	AX, BX
	ANDQ	$-64, AX
line:
	PREFETCHT0	(AX)
	ADDQ	$64, AX
	CMPQ	AX, BX
	JCS	line
	RET

// func goroutine() uintptr
TEXT ·goroutine(SB), NOSPLIT, $0-8
	MOVQ	(TLS), AX
	MOVQ	AX, ret+0(FP)
	RET
