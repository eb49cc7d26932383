//go:build !purego

#include "textflag.h"

// BITS sets a bit for each of 16 bytes that is a quote or a backslash.
#define BITS(offset, dst) \
	VMOVDQU offset(SI)(BX*1), X0; \
	VPCMPEQB X8, X0, X1; \
	VPCMPEQB X9, X0, X0; \
	VPOR X1, X0, X0; \
	VPMOVMSKB X0, dst

DATA sought<>+0(SB)/4, $0x22222222
DATA sought<>+4(SB)/4, $0x5c5c5c5c
GLOBL sought<>(SB), RODATA|NOPTR, $8

// Most strings are ids and names, for which leaving the wide registers would cost more than they gain.
//
// func indexQuoteOrBackslashVector(text *byte, length int) int
TEXT ·indexQuoteOrBackslashVector(SB), NOSPLIT, $0-24
	MOVQ text+0(FP), SI
	XORL BX, BX
	VPBROADCASTD sought<>+0(SB), X8
	VPBROADCASTD sought<>+4(SB), X9

block:
	BITS(0, AX)
	BITS(16, CX)
	BITS(32, DX)
	SHLQ $16, CX
	SHLQ $32, DX
	ORQ CX, AX
	ORQ DX, AX
	JNZ found
	ADDQ $48, BX
	CMPQ BX, length+8(FP)
	JB block
	MOVQ BX, ret+16(FP)
	RET

found:
	TZCNTQ AX, AX
	ADDQ AX, BX
	MOVQ BX, ret+16(FP)
	RET
