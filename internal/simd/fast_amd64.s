#include "textflag.h"

DATA half<>+0(SB)/8, $0.5
GLOBL half<>(SB), RODATA|NOPTR, $8

// BEGIN takes a length in CX and rounds it down to fours. AX counts the values done.
#define BEGIN \
	XORQ AX, AX           \
	CMPB ·enabled(SB), $0 \
	JE   done             \
	ANDQ $~3, CX          \
	JZ   done

#define NEXT \
	ADDQ $4, AX \
	CMPQ AX, CX \
	JB   four   \
	VZEROUPPER

// func fastDistances(out, ax, ay, bx, by []float64) int
TEXT ·fastDistances(SB), NOSPLIT, $0-128
	MOVQ out_len+8(FP), CX
	BEGIN
	MOVQ out_base+0(FP), DI
	MOVQ ax_base+24(FP), R8
	MOVQ ay_base+48(FP), R9
	MOVQ bx_base+72(FP), R10
	MOVQ by_base+96(FP), R11

four:
	VMOVUPD (R8)(AX*8), Y0
	VMOVUPD (R9)(AX*8), Y1
	VSUBPD  (R10)(AX*8), Y0, Y0
	VSUBPD  (R11)(AX*8), Y1, Y1
	VMULPD  Y0, Y0, Y0
	VMULPD  Y1, Y1, Y1
	VADDPD  Y1, Y0, Y0
	VSQRTPD Y0, Y0
	VMOVUPD Y0, (DI)(AX*8)
	NEXT

done:
	MOVQ AX, ret+120(FP)
	RET

// func fastDivideByMean(values, a, b []float64) int
TEXT ·fastDivideByMean(SB), NOSPLIT, $0-80
	MOVQ         values_len+8(FP), CX
	BEGIN
	MOVQ         values_base+0(FP), DI
	MOVQ         a_base+24(FP), R8
	MOVQ         b_base+48(FP), R9
	VBROADCASTSD half<>(SB), Y2

four:
	VMOVUPD (R8)(AX*8), Y1
	VADDPD  (R9)(AX*8), Y1, Y1
	VMULPD  Y2, Y1, Y1
	VMOVUPD (DI)(AX*8), Y0
	VDIVPD  Y1, Y0, Y0
	VMOVUPD Y0, (DI)(AX*8)
	NEXT

done:
	MOVQ AX, ret+72(FP)
	RET

// func fastBelow(values []float64, sign, limit float64) (word uint64, done int)
TEXT ·fastBelow(SB), NOSPLIT, $0-56
	MOVQ         values_len+8(FP), CX
	XORQ         DX, DX
	BEGIN
	MOVQ         values_base+0(FP), SI
	VBROADCASTSD sign+24(FP), Y1
	VBROADCASTSD limit+32(FP), Y2
	MOVQ         CX, AX

backwards:
	VMULPD    -32(SI)(CX*8), Y1, Y0
	VCMPPD    $1, Y2, Y0, Y0        // less than, which NaN is not
	VMOVMSKPD Y0, BX
	SHLQ      $4, DX
	ORQ       BX, DX
	SUBQ      $4, CX
	JNZ       backwards
	VZEROUPPER

done:
	MOVQ DX, word+40(FP)
	MOVQ AX, done+48(FP)
	RET

// WIDEN finishes four whole numbers in X0, with the base in Y1 and the scale in Y2.
#define WIDEN \
	VCVTDQ2PD X0, Y0     \
	VADDPD    Y1, Y0, Y0 \
	VDIVPD    Y2, Y0, Y0 \
	VMOVUPD   Y0, (DI)(AX*8)

// func fastWiden8(out []float64, stored []uint8, base, scale float64) int
TEXT ·fastWiden8(SB), NOSPLIT, $0-72
	MOVQ         out_len+8(FP), CX
	BEGIN
	MOVQ         out_base+0(FP), DI
	MOVQ         stored_base+24(FP), SI
	VBROADCASTSD base+48(FP), Y1
	VBROADCASTSD scale+56(FP), Y2

four:
	VPMOVZXBD (SI)(AX*1), X0
	WIDEN
	NEXT

done:
	MOVQ AX, ret+64(FP)
	RET

// func fastWiden16(out []float64, stored []uint16, base, scale float64) int
TEXT ·fastWiden16(SB), NOSPLIT, $0-72
	MOVQ         out_len+8(FP), CX
	BEGIN
	MOVQ         out_base+0(FP), DI
	MOVQ         stored_base+24(FP), SI
	VBROADCASTSD base+48(FP), Y1
	VBROADCASTSD scale+56(FP), Y2

four:
	VPMOVZXWD (SI)(AX*2), X0
	WIDEN
	NEXT

done:
	MOVQ AX, ret+64(FP)
	RET
