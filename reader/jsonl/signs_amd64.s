//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define REPEATED(name, word) \
	DATA name<>+0(SB)/8, $word; \
	DATA name<>+8(SB)/8, $word; \
	DATA name<>+16(SB)/8, $word; \
	DATA name<>+24(SB)/8, $word; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

REPEATED(ones, 0x0101010101010101)
REPEATED(lastInLane, 0x0f0f0f0f0f0f0f0f)
REPEATED(spaces, 0x2020202020202020)
REPEATED(quotes, 0x2222222222222222)
REPEATED(colons, 0x3a3a3a3a3a3a3a3a)
REPEATED(backslashes, 0x5c5c5c5c5c5c5c5c)
REPEATED(openers, 0x7b7b7b7b7b7b7b7b)
REPEATED(closers, 0x7d7d7d7d7d7d7d7d)

// DEPTHS loads 32 signs into Y0. It finds their openers in Y1 and closers in Y2, and puts in Y3 the depth
// after each, given that before them. A depth too great to be left within them counts as 64.
#define DEPTHS(signs, depth) \
	VMOVDQU signs, Y0; \
	VPOR spaces<>(SB), Y0, Y2; \
	VPCMPEQB openers<>(SB), Y2, Y1; \
	VPCMPEQB closers<>(SB), Y2, Y2; \
	VPSUBB Y1, Y2, Y3; \
	VPSLLDQ $1, Y3, Y4; \
	VPADDB Y4, Y3, Y3; \
	VPSLLDQ $2, Y3, Y4; \
	VPADDB Y4, Y3, Y3; \
	VPSLLDQ $4, Y3, Y4; \
	VPADDB Y4, Y3, Y3; \
	VPSLLDQ $8, Y3, Y4; \
	VPADDB Y4, Y3, Y3; \
	VPSHUFB lastInLane<>(SB), Y3, Y4; \
	VPERM2I128 $0x08, Y4, Y4, Y4; \
	MOVL $64, AX; \
	CMPQ depth, AX; \
	CMOVQLT depth, AX; \
	VMOVD AX, X5; \
	VPBROADCASTB X5, Y5; \
	VPADDB Y5, Y3, Y3; \
	VPADDB Y4, Y3, Y3

// DESCEND moves a depth past those of the signs that have a bit in taken.
#define DESCEND(taken, depth) \
	VPMOVMSKB Y1, AX; \
	VPMOVMSKB Y2, CX; \
	ANDL taken, AX; \
	ANDL taken, CX; \
	POPCNTL AX, AX; \
	POPCNTL CX, CX; \
	ADDQ AX, depth; \
	SUBQ CX, depth

#define GATHER(i) \
	MOVL (4*i)(BX), AX; \
	MOVBLZX (SI)(AX*1), AX; \
	MOVB AX, i(DI)

// func gatherSigns(text *byte, marks []uint32, signs *byte)
TEXT ·gatherSigns(SB), NOSPLIT, $0-40
	MOVQ text+0(FP), SI
	MOVQ marks_base+8(FP), BX
	MOVQ marks_len+16(FP), CX
	MOVQ signs+32(FP), DI
	JMP test

four:
	GATHER(0)
	GATHER(1)
	GATHER(2)
	GATHER(3)
	ADDQ $16, BX
	ADDQ $4, DI

test:
	SUBQ $4, CX
	JGE four
	ADDQ $4, CX
	JZ done

one:
	GATHER(0)
	ADDQ $4, BX
	INCQ DI
	DECQ CX
	JNZ one

done:
	MOVB $0, (DI)
	RET

// func closeOrControlVector(signs *byte, next, depth int) (stop, depthThere int)
TEXT ·closeOrControlVector(SB), NOSPLIT, $0-40
	MOVQ signs+0(FP), SI
	MOVQ next+8(FP), DI
	MOVQ depth+16(FP), R8
	VPXOR Y7, Y7, Y7
	VMOVDQU spaces<>(SB), Y6

chunk:
	DEPTHS((SI)(DI*1), R8)
	VPCMPEQB Y7, Y3, Y3
	VPCMPGTB Y0, Y6, Y0
	VPOR Y0, Y3, Y3
	VPMOVMSKB Y3, BX
	BLSMSKL BX, DX
	TESTL BX, BX
	JNZ stop
	MOVL $-1, DX // as it is already, but without waiting for it
	DESCEND(DX, R8)
	ADDQ $32, DI
	JMP chunk

stop:
	DESCEND(DX, R8)
	TZCNTL BX, BX
	ADDQ BX, DI
	MOVQ DI, stop+24(FP)
	MOVQ R8, depthThere+32(FP)
	VZEROUPPER
	RET

// func findKeys(text *byte, marks *uint32, signs *byte, keys *keyTable, colons *[mostKeys]uint32) (sure bool)
TEXT ·findKeys(SB), NOSPLIT, $0-41
	MOVQ text+0(FP), SI
	MOVQ marks+8(FP), R9
	MOVQ keys+24(FP), R11
	XORL R10, R10 // the index of the first of 32 marks
	MOVL $1, DI   // the depth there
	XORL R13, R13 // negative once there is a doubt
	VPXOR Y7, Y7, Y7
	VMOVDQU quotes<>(SB), Y8
	VMOVDQU backslashes<>(SB), Y9
	VPCMPEQB Y10, Y10, Y10 // the least index of a colon for each name

chunk:
	MOVQ signs+16(FP), BX
	DEPTHS((BX)(R10*1), DI)
	MOVL $-1, DX
	DESCEND(DX, DI)
	VPCMPEQB Y7, Y3, Y4
	VPMOVMSKB Y4, R12 // the object's end, and what follows it
	VPCMPEQB ones<>(SB), Y3, Y3
	VPCMPEQB colons<>(SB), Y0, Y0
	VPAND Y0, Y3, Y3
	VPMOVMSKB Y3, BX
	BLSMSKL R12, AX
	ANDL AX, BX // the colons of the object's own members
	JZ next

	// No branch depends on a key, since the processor cannot foresee them.
key:
	TZCNTL BX, R8
	ADDL R10, R8
	MOVL (R9)(R8*4), AX
	VMOVDQU -const_keyWindow(SI)(AX*1), Y0
	MOVL -4(SI)(AX*1), AX
	VPCMPEQB Y8, Y0, Y1
	VPCMPEQB Y9, Y0, Y2
	VPMOVMSKB Y1, CX
	VPMOVMSKB Y2, DX

	// The key must end at the colon, and no backslash be in it or just before it.
	XORL $0x80000000, CX
	ORL CX, R13
	LZCNTL CX, CX // the key's length and one quote
	ORL $1, DX
	LZCNTL DX, DX
	SUBL CX, DX
	SUBL $2, DX
	ORL DX, R13

	// Its length and last bytes lead to the only name that it can be.
	ADDL CX, AX
	IMULL keyTable_multiplier(R11), AX
	SHRL $24, AX
	MOVWLZX keyTable_slots(R11)(AX*2), AX
	VPCMPEQB (keyTable_rows+keyRow_window)(R11)(AX*1), Y0, Y0
	VPMOVMSKB Y0, DX
	NOTL DX
	LZCNTL DX, DX
	CMPL DX, CX
	MOVL $-1, CX
	CMOVLLE CX, R8
	VMOVD R8, X0
	VPBROADCASTW X0, Y0
	VPOR (keyTable_rows+keyRow_others)(R11)(AX*1), Y0, Y0
	VPMINUW Y0, Y10, Y10
	BLSRL BX, BX
	JNZ key

next:
	ADDL $32, R10
	TESTL R12, R12
	JZ chunk
	MOVL $0xffff, AX
	SUBL R10, AX
	ORL AX, R13
	SETGE sure+40(FP)
	MOVQ colons+32(FP), DI
	VPCMPEQB Y0, Y0, Y0
	VPSUBW Y0, Y10, Y10
	VEXTRACTI128 $1, Y10, X1
	VPMOVZXWD X10, Y0
	VPMOVZXWD X1, Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VZEROUPPER
	RET

// func indexQuoteOrBackslashVector(text *byte, length int) int
TEXT ·indexQuoteOrBackslashVector(SB), NOSPLIT, $0-24
	MOVQ text+0(FP), SI
	MOVQ length+8(FP), DI
	XORL BX, BX
	VMOVDQU quotes<>(SB), Y8
	VMOVDQU backslashes<>(SB), Y9

block:
	VMOVDQU (SI)(BX*1), Y0
	VMOVDQU 32(SI)(BX*1), Y1
	VPCMPEQB Y8, Y0, Y2
	VPCMPEQB Y8, Y1, Y3
	VPCMPEQB Y9, Y0, Y0
	VPCMPEQB Y9, Y1, Y1
	VPOR Y2, Y0, Y0
	VPOR Y3, Y1, Y1
	VPMOVMSKB Y0, AX
	VPMOVMSKB Y1, CX
	SHLQ $32, CX
	ORQ CX, AX
	TZCNTQ AX, CX
	ADDQ CX, BX
	TESTQ AX, AX
	JNZ done
	CMPQ BX, DI
	JB block

done:
	MOVQ BX, ret+16(FP)
	VZEROUPPER
	RET
