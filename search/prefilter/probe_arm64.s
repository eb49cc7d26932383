//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define BROADCAST(offset, dst) \
	MOVBU (offset)(R2), R3; \
	VDUP R3, dst.B16

// TRY leaves set the bytes of first at which the probe finds something in a quarter of a block.
// second and third hold the text at the probe's offsets, and next the text one byte on.
#define TRY(first, second, third, next) \
	VCMEQ V26.B16, first.B16, V16.B16; \
	VCMEQ V27.B16, next.B16, next.B16; \
	VORR V20.B16, first.B16, first.B16; \
	VORR V21.B16, second.B16, second.B16; \
	VORR V22.B16, third.B16, third.B16; \
	VCMEQ V23.B16, first.B16, first.B16; \
	VCMEQ V24.B16, second.B16, second.B16; \
	VCMEQ V25.B16, third.B16, third.B16; \
	VAND V16.B16, next.B16, next.B16; \
	VAND second.B16, third.B16, third.B16; \
	VAND third.B16, first.B16, first.B16; \
	VORR next.B16, first.B16, first.B16

// func findVector(text *byte, length int, p *probe, needsEscapes bool) int
TEXT ·findVector(SB), NOSPLIT, $0-40
	MOVD text+0(FP), R0
	MOVD length+8(FP), R1
	MOVD p+16(FP), R2
	MOVD (probe_offsets+8)(R2), R4
	MOVD (probe_offsets+16)(R2), R5
	ADD R0, R4
	ADD R0, R5
	ADD $1, R0, R6
	BROADCAST(probe_masks+0, V20)
	BROADCAST(probe_masks+1, V21)
	BROADCAST(probe_masks+2, V22)
	BROADCAST(probe_values+0, V23)
	BROADCAST(probe_values+1, V24)
	BROADCAST(probe_values+2, V25)
	VMOVI $0x5c, V26.B16 // backslash
	VMOVI $0x75, V27.B16 // u
	MOVD ZR, R7

block:
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1.P 64(R4), [V4.B16, V5.B16, V6.B16, V7.B16]
	VLD1.P 64(R5), [V8.B16, V9.B16, V10.B16, V11.B16]
	VLD1.P 64(R6), [V12.B16, V13.B16, V14.B16, V15.B16]
	TRY(V0, V4, V8, V12)
	TRY(V1, V5, V9, V13)
	TRY(V2, V6, V10, V14)
	TRY(V3, V7, V11, V15)
	VORR V0.B16, V1.B16, V4.B16
	VORR V2.B16, V3.B16, V5.B16
	VORR V4.B16, V5.B16, V4.B16
	VADDP V4.D2, V4.D2, V4.D2 // halves of 0x00 and 0xff bytes add up to 0 only if both are 0
	VMOV V4.D[0], R3
	CBNZ R3, found
	ADD $64, R7
	CMP R1, R7
	BLT block
	MOVD R7, ret+32(FP)
	RET

found:
	// Giving each of eight bytes its own bit and adding neighbours leaves one bit for each place.
	MOVD $0x8040201008040201, R3
	VDUP R3, V4.D2
	VAND V4.B16, V0.B16, V0.B16
	VAND V4.B16, V1.B16, V1.B16
	VAND V4.B16, V2.B16, V2.B16
	VAND V4.B16, V3.B16, V3.B16
	VADDP V1.B16, V0.B16, V0.B16
	VADDP V3.B16, V2.B16, V2.B16
	VADDP V2.B16, V0.B16, V0.B16
	VADDP V0.B16, V0.B16, V0.B16
	VMOV V0.D[0], R3
	RBIT R3, R3
	CLZ R3, R3
	ADD R3, R7
	MOVD R7, ret+32(FP)
	RET
