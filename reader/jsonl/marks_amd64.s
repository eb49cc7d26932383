//go:build !purego

#include "textflag.h"

#define BROADCAST(c, x, y) \
	MOVL $c, AX; \
	VMOVD AX, x; \
	VPBROADCASTB x, y

// BITS joins the comparisons of a block's halves, in Y2 and Y3, into one bit for each byte.
#define BITS(dst) \
	VPMOVMSKB Y2, dst; \
	VPMOVMSKB Y3, CX; \
	SHLQ $32, CX; \
	ORQ CX, dst

// STRUCTURE compares half a block with the colon and, setting bit 5, with both kinds of bracket.
#define STRUCTURE(src, dst) \
	VPOR Y11, src, Y4; \
	VPCMPEQB Y12, Y4, dst; \
	VPCMPEQB Y13, Y4, Y4; \
	VPOR Y4, dst, dst; \
	VPCMPEQB Y14, src, Y4; \
	VPOR Y4, dst, dst

#define CONTROLS(src, dst) \
	VPMINUB Y10, src, dst; \
	VPCMPEQB src, dst, dst

// EMIT writes the position of the lowest bit of AX, and clears it.
#define EMIT(offset) \
	TZCNTQ AX, CX; \
	BLSRQ AX, AX; \
	ADDL R8, CX; \
	MOVL CX, offset(DI)

// func findMarksVector(text *byte, length int, base uint32, state *markState, out *uint32) int
TEXT ·findMarksVector(SB), NOSPLIT, $0-48
	MOVQ text+0(FP), SI
	MOVQ length+8(FP), R13
	ADDQ SI, R13
	MOVL base+16(FP), R8
	MOVQ state+24(FP), AX
	MOVQ 0(AX), R9  // inString
	MOVQ 8(AX), R10 // escaped
	MOVQ out+32(FP), DI
	MOVQ $0xAAAAAAAAAAAAAAAA, R11
	BROADCAST(0x22, X8, Y8)
	BROADCAST(0x5c, X9, Y9)
	BROADCAST(0x1f, X10, Y10)
	BROADCAST(0x20, X11, Y11)
	BROADCAST(0x7b, X12, Y12)
	BROADCAST(0x7d, X13, Y13)
	BROADCAST(0x3a, X14, Y14)
	VPCMPEQB X7, X7, X7

block:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VPCMPEQB Y9, Y0, Y2
	VPCMPEQB Y9, Y1, Y3
	BITS(BX)

	// Subtracting each run of backslashes from its shifted self, over a pattern of alternating
	// bits, leaves set the backslashes that escape and the bytes that end an odd run.
	ANDNQ BX, R10, AX
	LEAQ (AX)(AX*1), DX
	ORQ R11, DX
	SUBQ AX, DX
	XORQ R11, DX
	MOVQ BX, R12
	ORQ R10, R12
	XORQ DX, R12 // the escaped bytes
	ANDQ BX, DX
	SHRQ $63, DX
	MOVQ DX, R10

	VPCMPEQB Y8, Y0, Y2
	VPCMPEQB Y8, Y1, Y3
	BITS(BX)
	CONTROLS(Y0, Y2)
	CONTROLS(Y1, Y3)
	ANDNQ BX, R12, BX // the quotes that open and close strings
	JNZ structure

	// Most blocks lie wholly inside a long string.
	VPOR Y2, Y3, Y4
	VPMOVMSKB Y4, AX
	MOVQ R9, DX
	NOTQ DX
	ORQ DX, AX
	JZ next

structure:
	BITS(R12)

	// Multiplying by all ones without carries gives each bit the parity of the quotes up to it.
	VMOVQ BX, X2
	VPCLMULQDQ $0, X7, X2, X2
	VMOVQ X2, DX
	XORQ R9, DX
	MOVQ DX, R9
	SARQ $63, R9
	STRUCTURE(Y0, Y2)
	STRUCTURE(Y1, Y3)
	BITS(AX)
	ANDNQ AX, DX, AX
	ORQ R12, AX

	// Writing a fixed number and then counting is cheaper than a branch for each.
	POPCNTQ AX, DX
	LEAQ (DI)(DX*4), DX

emit:
	EMIT(0)
	EMIT(4)
	EMIT(8)
	EMIT(12)
	EMIT(16)
	EMIT(20)
	ADDQ $24, DI
	TESTQ AX, AX
	JNZ emit
	MOVQ DX, DI

next:
	ADDQ $64, SI
	ADDL $64, R8
	CMPQ SI, R13
	JB block

	MOVQ state+24(FP), AX
	MOVQ R9, 0(AX)
	MOVQ R10, 8(AX)
	SUBQ out+32(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+40(FP)
	VZEROUPPER
	RET
