#include "textflag.h"

#define MUL IMULQ AX, AX
#define MUL10 MUL; MUL; MUL; MUL; MUL; MUL; MUL; MUL; MUL; MUL

// TICKS reads the timestamp counter into AX, once all earlier instructions are done and before any later one starts.
#define TICKS LFENCE; RDTSC; LFENCE; SHLQ $32, DX; ORQ DX, AX

// The kernel's code checks no stack bound, so it runs in the middle of a large frame.
#define ROOM 512

// func multiply(n int)
TEXT ·multiply(SB), NOSPLIT, $0-8
	MOVQ n+0(FP), CX
	MOVQ $3, AX

again:
	MUL10; MUL10; MUL10; MUL10; MUL10; MUL10; MUL10; MUL10; MUL10; MUL10
	DECQ CX
	JNZ  again
	RET

// func ticks() int64
TEXT ·ticks(SB), NOSPLIT, $0-8
	TICKS
	MOVQ AX, ret+0(FP)
	RET

// func call(code uint64, n int)
TEXT ·call(SB), $1024-16
	MOVQ code+0(FP), AX
	MOVQ n+8(FP), BX
	ADDQ $ROOM, SP
	CALL AX
	SUBQ $ROOM, SP
	RET

// func once(code, trap uint64) int64
TEXT ·once(SB), $1024-24
	MOVQ code+0(FP), R11
	MOVQ trap+8(FP), R10
	ADDQ $ROOM, SP
	TICKS
	MOVQ AX, BX
	CALL R10
	TICKS
	SUBQ $ROOM, SP
	SUBQ BX, AX
	MOVQ AX, ret+16(FP)
	RET
