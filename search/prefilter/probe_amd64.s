//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// TRY sets the bytes of dst at which the probe finds something in half a block.
#define TRY(offset, dst) \
	VMOVDQU offset(SI), Y2; \
	VPOR offset(SI)(R8*1), Y9, Y3; \
	VPOR offset(SI)(R9*1), Y10, Y4; \
	VPCMPEQB (offset+1)(SI), Y15, Y5; \
	VPOR Y2, Y8, dst; \
	VPCMPEQB Y2, Y14, Y2; \
	VPCMPEQB Y11, dst, dst; \
	VPCMPEQB Y12, Y3, Y3; \
	VPCMPEQB Y13, Y4, Y4; \
	VPAND Y2, Y5, Y5; \
	VPAND Y3, Y4, Y4; \
	VPAND Y4, dst, dst; \
	VPOR Y5, dst, dst

// The gates are cheaper than TRY, and rule out most blocks. Each sets to zero the bytes of dst at which
// something may be found. ENDS compares the probe's first and last byte, under the masks of any of the three.
#define ENDS(offset, dst) \
	VMOVDQU offset(SI), Y2; \
	VPXOR Y2, Y11, dst; \
	VPXOR offset(SI)(R9*1), Y13, Y4; \
	VPOR Y4, dst, dst; \
	VPANDN dst, Y6, dst

#define ALL(offset, dst) \
	VMOVDQU offset(SI), Y2; \
	VPXOR Y2, Y11, dst; \
	VPXOR offset(SI)(R8*1), Y12, Y3; \
	VPXOR offset(SI)(R9*1), Y13, Y4; \
	VPOR Y3, Y4, Y4; \
	VPOR Y4, dst, dst; \
	VPANDN dst, Y6, dst

// OR_ESCAPE follows one of those, and adds the bytes at which "\u" stands.
#define OR_ESCAPE(offset, dst) \
	VPXOR Y2, Y14, Y2; \
	VPXOR (offset+1)(SI), Y15, Y5; \
	VPOR Y2, Y5, Y5; \
	VPMINUB Y5, dst, dst

// REPEAT tries a block that has passed a gate, and else goes on to the next.
#define REPEAT(gate) \
	VPMINUB Y0, Y1, Y2; \
	VPCMPEQB Y7, Y2, Y2; \
	VPMOVMSKB Y2, AX; \
	TESTL AX, AX; \
	JNZ try; \
	ADDQ $64, SI; \
	CMPQ SI, DI; \
	JB gate; \
	JMP done

// func findVector(text *byte, length int, p *probe, needsEscapes bool) int
TEXT ·findVector(SB), NOSPLIT, $0-40
	MOVQ text+0(FP), SI
	MOVQ length+8(FP), DI
	ADDQ SI, DI
	MOVQ p+16(FP), AX
	MOVQ (probe_offsets+8)(AX), R8
	MOVQ (probe_offsets+16)(AX), R9
	VPBROADCASTB (probe_masks+0)(AX), Y8
	VPBROADCASTB (probe_masks+1)(AX), Y9
	VPBROADCASTB (probe_masks+2)(AX), Y10
	VPBROADCASTB (probe_values+0)(AX), Y11
	VPBROADCASTB (probe_values+1)(AX), Y12
	VPBROADCASTB (probe_values+2)(AX), Y13
	MOVL $0x5c, AX // backslash
	VMOVD AX, X14
	VPBROADCASTB X14, Y14
	MOVL $0x75, AX // u
	VMOVD AX, X15
	VPBROADCASTB X15, Y15
	VPXOR Y7, Y7, Y7
	VPOR Y8, Y9, Y6
	VPOR Y10, Y6, Y6
	MOVL $3, DX // ENDS is given up once it has passed two blocks in vain
	JMP choose

next:
	ADDQ $64, SI
	CMPQ SI, DI
	JAE done

choose:
	CMPB needsEscapes+24(FP), $0
	JEQ withoutEscapes
	DECQ DX
	JLE allOrEscape
	PCALIGN $32

endsOrEscape:
	PREFETCHNTA 1536(SI)
	ENDS(0, Y0)
	OR_ESCAPE(0, Y0)
	ENDS(32, Y1)
	OR_ESCAPE(32, Y1)
	REPEAT(endsOrEscape)
	PCALIGN $32

allOrEscape:
	PREFETCHNTA 1536(SI)
	ALL(0, Y0)
	OR_ESCAPE(0, Y0)
	ALL(32, Y1)
	OR_ESCAPE(32, Y1)
	REPEAT(allOrEscape)

withoutEscapes:
	DECQ DX
	JLE all
	PCALIGN $32

ends:
	ENDS(0, Y0)
	ENDS(32, Y1)
	REPEAT(ends)
	PCALIGN $32

all:
	ALL(0, Y0)
	ALL(32, Y1)
	REPEAT(all)

try:
	TRY(0, Y0)
	TRY(32, Y1)
	VPOR Y0, Y1, Y2
	VPMOVMSKB Y2, AX
	TESTL AX, AX
	JZ next

	VPMOVMSKB Y0, AX
	VPMOVMSKB Y1, CX
	SHLQ $32, CX
	ORQ CX, AX
	TZCNTQ AX, AX
	ADDQ AX, SI

done:
	SUBQ text+0(FP), SI
	MOVQ SI, ret+32(FP)
	VZEROUPPER
	RET
