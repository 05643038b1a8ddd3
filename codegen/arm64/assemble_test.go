package arm64

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/ssa"
)

// listing pairs instructions, as we encode them, with their assembly text.
type listing struct {
	words []uint32
	lines []string
}

func (l *listing) add(word uint32, format string, args ...any) {
	l.words, l.lines = append(l.words, word), append(l.lines, fmt.Sprintf(format, args...))
}

// addCode adds a run of instructions, whose texts are separated by semicolons.
func (l *listing) addCode(t *testing.T, code []byte, format string, args ...any) {
	t.Helper()
	lines := strings.Split(fmt.Sprintf(format, args...), ";")
	if len(code) != 4*len(lines) {
		t.Fatalf("%q took %d instructions", lines, len(code)/4)
	}
	for i, line := range lines {
		l.add(binary.LittleEndian.Uint32(code[4*i:]), "%s", line)
	}
}

// assemble returns llvm-mc's encoding of each line, for plain ARMv8.0.
func assemble(t *testing.T, lines []string) []uint32 {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "llvm-mc-19"), "-triple=aarch64", "-filetype=obj", "-o", "-")
	var complaints strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(lines, "\n")), &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("llvm-mc: %v\n%.2000s", err, &complaints)
	}
	file, err := elf.NewFile(bytes.NewReader(out))
	if err != nil {
		t.Fatal(err)
	}
	words := make([]uint32, len(lines))
	if err := binary.Read(file.Section(".text").Open(), binary.LittleEndian, words); err != nil {
		t.Fatal(err)
	}
	return words
}

func (l *listing) check(t *testing.T) {
	t.Helper()
	wrong := 0
	for i, want := range assemble(t, l.lines) {
		if l.words[i] != want {
			if wrong++; wrong <= 20 {
				t.Errorf("%s: got %08x, want %08x", l.lines[i], l.words[i], want)
			}
		}
	}
	t.Logf("%d of %d instructions differ", wrong, len(l.lines))
}

// intName names an integer register where number 31 is the zero register.
func intName(r ssa.Reg, size uint8) string {
	prefix := "w"
	if size == 8 {
		prefix = "x"
	}
	if r == zr {
		return prefix + "zr"
	}
	return fmt.Sprint(prefix, r)
}

func stackName(r ssa.Reg, size uint8) string {
	if r == sp {
		return map[uint8]string{4: "wsp", 8: "sp"}[size]
	}
	return intName(r, size)
}

func floatName(r ssa.Reg, size uint8) string { return fmt.Sprintf("%c%d", "bhsdq"[log2(size)], r&31) }

// vectorName names the first bytes of a register, as lanes of a size.
func vectorName(r ssa.Reg, size, bytes uint8) string {
	return fmt.Sprintf("v%d.%d%c", r&31, bytes/size, "bhsd"[log2(size)])
}

func laneName(r ssa.Reg, size, lane uint8) string {
	return fmt.Sprintf("v%d.%c[%d]", r&31, "bhsd"[log2(size)], lane)
}

var (
	conditionNames = map[condition]string{
		eq: "eq", ne: "ne", hs: "hs", lo: "lo", mi: "mi", pl: "pl", hi: "hi", ls: "ls", ge: "ge", lt: "lt", gt: "gt", le: "le",
	}
	shiftNames     = []string{"lsl", "lsr", "asr", "ror"}
	extensionNames = []string{"uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw"}
)
