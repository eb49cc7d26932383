//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define REPEATED(name, word) \
	DATA name<>+0(SB)/8, $word; \
	DATA name<>+8(SB)/8, $word; \
	DATA name<>+16(SB)/8, $word; \
	DATA name<>+24(SB)/8, $word; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

REPEATED(twos, 0x0202020202020202)
REPEATED(lastInLane, 0x0f0f0f0f0f0f0f0f)
REPEATED(spaces, 0x2020202020202020)
REPEATED(quotes, 0x2222222222222222)
REPEATED(colons, 0x3a3a3a3a3a3a3a3a)
REPEATED(backslashes, 0x5c5c5c5c5c5c5c5c)
REPEATED(openers, 0x7b7b7b7b7b7b7b7b)
REPEATED(closers, 0x7d7d7d7d7d7d7d7d)

#define GATHER(i) \
	MOVL (4*i)(BX), AX; \
	MOVBLZX (SI)(AX*1), AX; \
	MOVB AX, i(DI)

#define ADD_SHIFTED(places) \
	VPSLLDQ $places, Y3, Y4; \
	VPADDB Y4, Y3, Y3

// BITS joins the comparisons of 64 signs into one bit for each.
#define BITS(sign, dst) \
	VPCMPEQB sign, Y0, Y2; \
	VPCMPEQB sign, Y1, Y3; \
	VPMOVMSKB Y2, dst; \
	VPMOVMSKB Y3, CX; \
	SHLQ $32, CX; \
	ORQ CX, dst

// func findSigns(text *byte, marks []uint32, level byte, signs *byte) (levelAfter byte)
TEXT ·findSigns(SB), NOSPLIT, $0-49
	MOVQ text+0(FP), SI
	MOVQ marks_base+8(FP), BX
	MOVQ marks_len+16(FP), CX
	MOVQ signs+40(FP), DI
	JMP test

	// First each sign is the byte at its mark.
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
	JZ gathered

one:
	GATHER(0)
	ADDQ $4, BX
	INCQ DI
	DECQ CX
	JNZ one

gathered:
	VMOVDQU spaces<>(SB), Y8
	VMOVDQU Y8, (DI)
	VMOVDQU lastInLane<>(SB), Y9
	VPBROADCASTB level+32(FP), Y7
	MOVQ signs+40(FP), SI

	// Adding the steps to themselves, shifted by 1, 2, 4, 8 and 16 places, gives each the sum of those up to it.
levels:
	VMOVDQU (SI), Y0
	VPOR Y8, Y0, Y2
	VPCMPEQB openers<>(SB), Y2, Y1
	VPCMPEQB closers<>(SB), Y2, Y2
	VPSUBB Y1, Y2, Y3
	VPADDB Y3, Y3, Y3
	ADD_SHIFTED(1)
	ADD_SHIFTED(2)
	ADD_SHIFTED(4)
	ADD_SHIFTED(8)
	VPSHUFB Y9, Y3, Y4
	VPERM2I128 $0x08, Y4, Y4, Y4
	VPADDB Y4, Y3, Y3
	VPSHUFB Y9, Y3, Y4
	VPERM2I128 $0x11, Y4, Y4, Y4
	VPADDB Y7, Y3, Y3
	VPADDB Y4, Y7, Y7
	VPCMPEQB colons<>(SB), Y0, Y1
	VPSUBB Y1, Y3, Y3
	VPCMPGTB Y0, Y8, Y1
	VPANDN Y3, Y1, Y3
	VMOVDQU Y3, (SI)
	ADDQ $32, SI
	CMPQ SI, DI
	JB levels
	VMOVD X7, AX
	MOVB AX, levelAfter+48(FP)
	VZEROUPPER
	RET

// func findKeys(text *byte, marks *uint32, signs *byte, keys *keyTable, colons *[mostKeys]uint32) (sure bool)
TEXT ·findKeys(SB), NOSPLIT, $0-41
	MOVQ text+0(FP), SI
	MOVQ marks+8(FP), R9
	MOVQ signs+16(FP), DI
	MOVQ keys+24(FP), R11
	XORL R10, R10 // the index of the first of 64 marks
	XORL R13, R13 // negative once there is a doubt
	VPCMPEQB Y10, Y10, Y10 // the least index of a colon for each name
	VPBROADCASTB -1(DI), Y6
	VPSUBB Y10, Y6, Y7 // the sign of the object's own colons,
	VPSUBB twos<>(SB), Y6, Y6 // and of its end
	VMOVDQU quotes<>(SB), Y8
	VMOVDQU backslashes<>(SB), Y9

chunk:
	VMOVDQU (DI)(R10*1), Y0
	VMOVDQU 32(DI)(R10*1), Y1
	BITS(Y6, R12)
	BITS(Y7, BX)
	BLSMSKQ R12, AX
	ANDQ AX, BX
	JZ next

	// The processor cannot foresee keys, so all take one way, but for the few that meet the row of another.
key:
	TZCNTQ BX, R8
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
	ORL (keyTable_rows+keyRow_ignored)(R11)(AX*1), DX
	INCL DX
	JNZ nextKey
	VMOVD R8, X0
	VPBROADCASTW X0, Y0
	VPOR (keyTable_rows+keyRow_others)(R11)(AX*1), Y0, Y0
	VPMINUW Y0, Y10, Y10

nextKey:
	BLSRQ BX, BX
	JNZ key

next:
	ADDL $64, R10
	TESTQ R12, R12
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
