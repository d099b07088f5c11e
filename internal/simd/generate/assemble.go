package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// instruction is an operation in AVX2 and, where that differs, in AVX-512, which keeps truths in mask registers.
// It is a format of its operands and then its result.
type instruction struct {
	narrow, wide string
	isTruth      bool
}

func binary(name string) string { return name + " %[2]s, %[1]s, %[3]s" }

func comparison(code string) instruction {
	return instruction{narrow: binary("VCMPPD " + code + ","), isTruth: true}
}

var instructions = map[string]instruction{
	"+": {narrow: binary("VADDPD")}, "-": {narrow: binary("VSUBPD")},
	"*": {narrow: binary("VMULPD")}, "/": {narrow: binary("VDIVPD")},
	"&": {narrow: binary("VANDPD")}, "^": {narrow: binary("VXORPD")},
	"simd.Min": {narrow: binary("VMINPD")}, "simd.Max": {narrow: binary("VMAXPD")},

	"math.Sqrt":        {narrow: "VSQRTPD %s, %s"},
	"math.Trunc":       {narrow: "VROUNDPD $3, %s, %s", wide: "VRNDSCALEPD $3, %s, %s"},
	"math.RoundToEven": {narrow: "VROUNDPD $0, %s, %s", wide: "VRNDSCALEPD $0, %s, %s"},

	"==": comparison("$0x00"), "!=": comparison("$0x04"), "<": comparison("$0x11"), "<=": comparison("$0x12"),
	">=": comparison("$0x1d"), ">": comparison("$0x1e"),

	"&&": {binary("VANDPD"), binary("KANDW"), true},
	"||": {binary("VORPD"), binary("KORW"), true},
	"!":  {"VCMPPD $0x07, %[1]s, %[1]s, %[2]s", "KNOTW %s, %s", true}, // a true lane is a NaN
	"if": {narrow: "VBLENDVPD %[3]s, %[2]s, %[1]s, %[4]s", wide: "VBLENDMPD %[2]s, %[1]s, %[3]s, %[4]s"},
}

// width is how a function takes some of its rows.
type width struct {
	registers, load, store, broadcast string
}

var (
	eight = width{"Z", "VMOVUPD %s, %s", "VMOVUPD %s, %s", "VBROADCASTSD %s, %s"}
	rest  = width{"Z", "VMOVUPD.Z %s, K1, %s", "VMOVUPD %s, K1, %s", "VBROADCASTSD %s, %s"}
	four  = width{"Y", "VMOVUPD %s, %s", "VMOVUPD %s, %s", "VBROADCASTSD %s, %s"}
	one   = width{"X", "VMOVSD %s, %s", "VMOVSD %s, %s", "VMOVDDUP %s, %s"}
)

// AX counts the rows, CX is where a loop ends and BX is spare.
var pointerRegisters = strings.Fields("DX SI DI R8 R9 R10 R11 R12 R13 R14")

type assembler struct {
	text      strings.Builder
	constants map[uint64]bool
	err       error

	*kernel
	pointers []string // by argument, or "" for a number
	width
	uses   map[*value]int
	places map[*value]string
	busy   map[string]bool
}

func (a *assembler) line(format string, args ...any) { fmt.Fprintf(&a.text, "\t"+format+"\n", args...) }

func (a *assembler) lines(text string) {
	for line := range strings.SplitSeq(text, "; ") {
		if !strings.HasSuffix(line, ":") {
			line = "\t" + line
		}
		a.text.WriteString(line + "\n")
	}
}

func (a *assembler) file() string {
	// The file is built everywhere, so that Go accepts the declarations of its functions.
	text := "#ifdef GOARCH_amd64\n\n#include \"textflag.h\"\n\n"
	for _, bits := range slices.Sorted(maps.Keys(a.constants)) {
		text += fmt.Sprintf("DATA c%[1]x<>(SB)/8, $%#[1]x\nGLOBL c%[1]x<>(SB), RODATA|NOPTR, $8\n", bits)
	}
	return text + a.text.String() + "\n#endif\n"
}

func frame(argument int) string { return fmt.Sprintf("p%d+%d(FP)", argument, 16+8*argument) }

func (a *assembler) function(k *kernel) {
	arguments := k.arguments()
	end := 16 + 8*len(arguments)
	size := end
	if k.isTest() {
		size += 8
	}
	fmt.Fprintf(&a.text, "\nTEXT ·%sVector(SB), NOSPLIT, $0-%d\n", k.name, size)
	a.kernel, a.pointers = k, make([]string, len(arguments))
	free := pointerRegisters
	for i, p := range arguments {
		if p.kind == fixed {
			continue
		}
		if len(free) == 0 {
			a.err = errors.New("it has too many columns")
			return
		}
		a.pointers[i], free = free[0], free[1:]
		a.line("MOVQ %s, %s", frame(i), a.pointers[i])
	}
	a.lines("XORQ AX, AX; MOVQ rows+8(FP), CX; CMPQ lanes+0(FP), $8; JNE narrow")
	const wideFailures = "KANDNW K1, %[1]s, %[1]s\n\tKMOVB %[1]s, BX\n\tTESTL BX, BX" // K1 has the lanes in use
	a.lines("KXNORW K1, K1, K1; ANDQ $~7, CX; JZ rest; eight:")
	a.body(eight, wideFailures)
	a.lines("ADDQ $8, AX; CMPQ AX, CX; JLT eight; rest:; MOVQ rows+8(FP), CX; ANDQ $7, CX; JZ all")
	a.lines("MOVQ $1, BX; SHLQ CX, BX; DECQ BX; KMOVW BX, K1")
	a.body(rest, wideFailures)
	a.lines("JMP all; narrow:; ANDQ $~3, CX; JZ one; four:")
	a.body(four, "VMOVMSKPD %s, BX\n\tXORL $15, BX")
	a.lines("ADDQ $4, AX; CMPQ AX, CX; JLT four; one:; CMPQ AX, rows+8(FP); JGE all")
	a.body(one, "VMOVMSKPD %s, BX\n\tNOTL BX\n\tANDL $1, BX")
	a.lines("INCQ AX; JMP one")
	if k.isTest() {
		a.lines(fmt.Sprintf("fails:; BSFL BX, BX; ADDQ BX, AX; MOVQ AX, ret+%d(FP); VZEROUPPER; RET", end))
		a.lines(fmt.Sprintf("all:; MOVQ rows+8(FP), AX; MOVQ AX, ret+%d(FP); VZEROUPPER; RET", end))
	} else {
		a.lines("all:; VZEROUPPER; RET")
	}
}

// body is one round of a loop. Failures puts the lanes in which a test is false into BX.
func (a *assembler) body(w width, failures string) {
	a.width, a.uses, a.places, a.busy = w, map[*value]int{}, map[*value]string{}, map[string]bool{}
	var places []string
	for _, result := range a.results {
		a.count(result)
	}
	for _, result := range a.results {
		places = append(places, a.place(result))
	}
	if a.isTest() {
		a.line(failures, places[0])
		a.line("JNZ fails")
		return
	}
	for i, place := range places { // only now, since a result may overwrite a column
		a.line(a.store, place, "("+a.pointers[i]+")(AX*8)")
	}
}

func (a *assembler) count(v *value) {
	if a.uses[v]++; v != nil && a.uses[v] == 1 {
		for _, operand := range v.operands {
			a.count(operand)
		}
	}
}

// place returns the register that holds a value. What is in memory is loaded for each use, which leaves registers free.
func (a *assembler) place(v *value) string {
	if v.kind != operation {
		return a.fetch(v)
	}
	if a.places[v] != "" {
		return a.places[v]
	}
	operands := slices.DeleteFunc(slices.Clone(v.operands[:]), func(operand *value) bool { return operand == nil })
	for _, operand := range operands {
		if operand.kind == operation {
			a.place(operand)
		}
	}
	var registers []any
	for _, operand := range operands {
		registers = append(registers, a.place(operand))
	}
	for i, operand := range operands {
		if a.uses[operand]--; a.uses[operand] == 0 || operand.kind != operation {
			a.busy[registers[i].(string)] = false
		}
	}
	a.places[v] = a.take(v.isTruth)
	in := instructions[v.op]
	if a.registers == "Z" {
		in.narrow = cmp.Or(in.wide, in.narrow)
	}
	a.line(in.narrow, append(registers, a.places[v])...)
	return a.places[v]
}

func (a *assembler) fetch(v *value) string {
	register, argument := a.take(false), len(a.pointers)-len(a.parameters)+v.argument
	switch v.kind {
	case column:
		a.line(a.load, "("+a.pointers[argument]+")(AX*8)", register)
	case array:
		a.line(a.broadcast, fmt.Sprintf("%d(%s)", v.bits, a.pointers[argument]), register)
	case fixed:
		a.line(a.broadcast, frame(argument), register)
	default:
		a.constants[v.bits] = true
		a.line(a.broadcast, fmt.Sprintf("c%x<>(SB)", v.bits), register)
	}
	return register
}

func (a *assembler) take(isTruth bool) string {
	letter, first, last := a.registers, 0, 14
	if isTruth && a.registers == "Z" {
		letter, first, last = "K", 2, 6
	}
	for i := first; i <= last; i++ {
		if register := fmt.Sprint(letter, i); !a.busy[register] {
			a.busy[register] = true
			return register
		}
	}
	a.err = errors.New("it needs too many registers")
	return ""
}
