//go:build !purego

#include "textflag.h"

#define BROADCAST(c, x, y) \
	MOVL $c, AX; \
	VMOVD AX, x; \
	VPBROADCASTB x, y

// Looked up by a byte's low four bits, this gives the colon or bracket that it is if bit 5 is set.
DATA structure<>+0(SB)/8, $0
DATA structure<>+8(SB)/8, $0x00007d007b3a0000
GLOBL structure<>(SB), RODATA|NOPTR, $16

// BITS joins the comparisons of a block's halves into one bit for each byte.
#define BITS(low, high, dst) \
	VPMOVMSKB low, dst; \
	VPMOVMSKB high, CX; \
	SHLQ $32, CX; \
	ORQ CX, dst

// ESCAPES finds the bytes of half a block that follow a backslash, and those that follow only one.
#define ESCAPES(offset, any, one) \
	VPCMPEQB (offset-1)(SI), Y9, any; \
	VPCMPEQB (offset-2)(SI), Y9, one; \
	VPANDN any, one, one

// STOPS leaves at most 0x20 in the control characters, and in the quotes that are not surely escaped.
#define STOPS(src, one, dst) \
	VPXOR Y13, src, dst; \
	VPSUBB one, dst, dst

#define STRUCTURE(src, dst) \
	VPSHUFB src, Y12, dst; \
	VPOR Y11, src, Y4; \
	VPCMPEQB Y4, dst, dst

#define CONTROLS(src, dst) \
	VPMINUB Y10, src, dst; \
	VPCMPEQB src, dst, dst

// ESCAPED sets DX to 1 if the byte at SI follows an odd run of backslashes, and else to 0.
#define ESCAPED(again, done) \
	MOVQ SI, AX; \
	MOVQ R10, DX; \
again: \
	CMPQ AX, text+0(FP); \
	JEQ done; \
	DECQ AX; \
	CMPB (AX), $0x5c; \
	JEQ again; \
	MOVL $1, DX; \
done: \
	ADDQ SI, DX; \
	SUBQ AX, DX; \
	ANDL $1, DX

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
	MOVL base+16(FP), R11
	SUBL SI, R11 // added to an address, it gives the position
	MOVQ state+24(FP), AX
	MOVQ 0(AX), R9  // inString
	MOVQ 8(AX), R10 // whether the first byte is escaped
	MOVQ out+32(FP), DI
	BROADCAST(0x22, X8, Y8)
	BROADCAST(0x5c, X9, Y9)
	BROADCAST(0x1f, X10, Y10)
	BROADCAST(0x20, X11, Y11)
	BROADCAST(0x02, X13, Y13)
	BROADCAST(0x5f, X14, Y14)
	VBROADCASTI128 structure<>(SB), Y12
	VPCMPEQB X15, X15, X15

	// Nothing may be read before the first block.
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1

countBackslashes:
	ESCAPED(again1, done1)
	VPCMPEQB Y9, Y0, Y2
	VPCMPEQB Y9, Y1, Y3
	BITS(Y2, Y3, BX)

	// Subtracting each run of backslashes from its shifted self, over a pattern of alternating
	// bits, leaves set the backslashes that escape and the bytes that end an odd run.
	MOVQ $0xAAAAAAAAAAAAAAAA, R8
	ANDNQ BX, DX, AX
	LEAQ (AX)(AX*1), R12
	ORQ R8, R12
	SUBQ AX, R12
	XORQ R8, R12
	ORQ DX, BX
	XORQ BX, R12 // the escaped bytes
	VPCMPEQB Y8, Y0, Y2
	VPCMPEQB Y8, Y1, Y3
	BITS(Y2, Y3, BX)
	ANDNQ BX, R12, BX
	JMP structure

	PCALIGN $64

	// Most blocks lie wholly inside a long string.
block:
	PREFETCHNTA 1536(SI)
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	ESCAPES(0, Y2, Y4)
	ESCAPES(32, Y3, Y5)
	STOPS(Y0, Y4, Y6)
	STOPS(Y1, Y5, Y7)
	VPMINUB Y6, Y7, Y6
	VPADDUSB Y14, Y6, Y6
	VPMOVMSKB Y6, AX
	ANDL R9, AX
	INCL AX
	JNZ quotes
	ADDQ $64, SI
	CMPQ SI, R13
	JB block
	JMP done

quotes:
	VPCMPEQB Y8, Y0, Y6
	VPCMPEQB Y8, Y1, Y7
	VPANDN Y6, Y4, Y6
	VPANDN Y7, Y5, Y7
	VPAND Y6, Y2, Y2
	VPAND Y7, Y3, Y3
	VPOR Y2, Y3, Y2
	VPMOVMSKB Y2, AX
	TESTL AX, AX
	JNZ countBackslashes // a quote follows two or more
	BITS(Y6, Y7, BX)

	// BX has the quotes that open and close strings. Multiplying by all ones without carries gives
	// each bit the parity of those up to it.
structure:
	VMOVQ BX, X2
	VPCLMULQDQ $0, X15, X2, X2
	VMOVQ X2, DX
	XORQ R9, DX
	MOVQ DX, R9
	SARQ $63, R9
	CONTROLS(Y0, Y2)
	CONTROLS(Y1, Y3)
	BITS(Y2, Y3, R12)
	STRUCTURE(Y0, Y2)
	STRUCTURE(Y1, Y3)
	BITS(Y2, Y3, AX)
	ANDNQ AX, DX, AX
	ORQ R12, AX

	// Writing a fixed number and then counting is cheaper than a branch for each.
	POPCNTQ AX, DX
	LEAQ (DI)(DX*4), DX
	LEAL (SI)(R11*1), R8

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
	ADDQ $64, SI
	CMPQ SI, R13
	JB block

done:
	ESCAPED(again2, done2)
	MOVQ state+24(FP), AX
	MOVQ R9, 0(AX)
	MOVQ DX, 8(AX)
	SUBQ out+32(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+40(FP)
	VZEROUPPER
	RET
