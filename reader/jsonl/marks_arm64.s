//go:build !purego

#include "textflag.h"

// EQUAL compares the block in V0 to V3 with a byte, into V4 to V7.
#define EQUAL(c) \
	VCMEQ c.B16, V0.B16, V4.B16; \
	VCMEQ c.B16, V1.B16, V5.B16; \
	VCMEQ c.B16, V2.B16, V6.B16; \
	VCMEQ c.B16, V3.B16, V7.B16

// BITS turns the comparisons in V4 to V7 into one bit for each byte: it gives each of eight bytes
// its own bit and adds neighbours.
#define BITS(dst) \
	VAND V27.B16, V4.B16, V4.B16; \
	VAND V27.B16, V5.B16, V5.B16; \
	VAND V27.B16, V6.B16, V6.B16; \
	VAND V27.B16, V7.B16, V7.B16; \
	VADDP V5.B16, V4.B16, V4.B16; \
	VADDP V7.B16, V6.B16, V6.B16; \
	VADDP V6.B16, V4.B16, V4.B16; \
	VADDP V4.B16, V4.B16, V4.B16; \
	VMOV V4.D[0], dst

// STRUCTURE compares a quarter of a block with the colon and, setting bit 5, with both kinds of bracket.
#define STRUCTURE(src, dst) \
	VORR V23.B16, src.B16, V8.B16; \
	VCMEQ V24.B16, V8.B16, dst.B16; \
	VCMEQ V25.B16, V8.B16, V8.B16; \
	VORR V8.B16, dst.B16, dst.B16; \
	VCMEQ V26.B16, src.B16, V8.B16; \
	VORR V8.B16, dst.B16, dst.B16

#define CONTROLS(src, dst) \
	VUMIN V22.B16, src.B16, dst.B16; \
	VCMEQ src.B16, dst.B16, dst.B16

// func findMarksVector(text *byte, length int, base uint32, state *markState, out *uint32) int
TEXT ·findMarksVector(SB), NOSPLIT, $0-48
	MOVD text+0(FP), R0
	MOVD length+8(FP), R1
	MOVWU base+16(FP), R2
	MOVD state+24(FP), R3
	LDP (R3), (R4, R5) // inString, escaped
	MOVD out+32(FP), R6
	MOVD $0xAAAAAAAAAAAAAAAA, R7
	VMOVI $0x22, V20.B16
	VMOVI $0x5c, V21.B16
	VMOVI $0x1f, V22.B16
	VMOVI $0x20, V23.B16
	VMOVI $0x7b, V24.B16
	VMOVI $0x7d, V25.B16
	VMOVI $0x3a, V26.B16
	MOVD $0x8040201008040201, R8
	VDUP R8, V27.D2

block:
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	EQUAL(V21)
	BITS(R8)

	// Subtracting each run of backslashes from its shifted self, over a pattern of alternating
	// bits, leaves set the backslashes that escape and the bytes that end an odd run.
	BIC R5, R8, R9
	ORR R9<<1, R7, R10
	SUB R9, R10
	EOR R7, R10
	ORR R5, R8, R11
	EOR R10, R11 // the escaped bytes
	AND R8, R10
	LSR $63, R10, R5

	EQUAL(V20)
	BITS(R8)
	BIC R11, R8 // the quotes that open and close strings
	CONTROLS(V0, V4)
	CONTROLS(V1, V5)
	CONTROLS(V2, V6)
	CONTROLS(V3, V7)
	BITS(R12)

	// Most blocks lie wholly inside a long string.
	ORN R4, R8, R9
	CBZ R9, emit

	// Each bit takes the parity of the quotes up to it.
	EOR R8<<1, R8
	EOR R8<<2, R8
	EOR R8<<4, R8
	EOR R8<<8, R8
	EOR R8<<16, R8
	EOR R8<<32, R8
	EOR R4, R8
	ASR $63, R8, R4
	STRUCTURE(V0, V4)
	STRUCTURE(V1, V5)
	STRUCTURE(V2, V6)
	STRUCTURE(V3, V7)
	BITS(R9)
	BIC R8, R9
	ORR R9, R12

emit:
	CBZ R12, next
	RBIT R12, R9
	CLZ R9, R9
	ADDW R2, R9
	MOVW.P R9, 4(R6)
	SUB $1, R12, R9
	AND R9, R12
	B emit

next:
	ADDW $64, R2
	SUBS $64, R1
	BNE block

	STP (R4, R5), (R3)
	MOVD out+32(FP), R7
	SUB R7, R6
	LSR $2, R6
	MOVD R6, ret+40(FP)
	RET
