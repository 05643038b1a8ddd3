package amd64

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/ssa"
)

// sample is machine code and what it should say: instructions in Intel syntax,
// separated by semicolons, with jumps lacking their targets.
type sample struct {
	code []byte
	want string
}

func assemble(avx bool, want string, emit func(*assembler)) sample {
	a := assembler{avx: avx}
	a.Reset(1)
	emit(&a)
	return sample{a.Finish("", 1, branchEncoder{}).Symbol.Bytes, want}
}

// checkWithXArch is for code without VEX prefixes.
func checkWithXArch(t *testing.T, samples []sample) {
	t.Helper()
	listings := make([][]string, len(samples))
	for i, s := range samples {
		for code := s.code; len(code) > 0; {
			inst, err := x86asm.Decode(code, 64)
			if err != nil {
				listings[i] = append(listings[i], err.Error())
				break
			}
			listings[i], code = append(listings[i], x86asm.IntelSyntax(inst, 0, nil)), code[inst.Len:]
		}
	}
	compareListings(t, samples, listings)
}

func checkWithLLVM(t *testing.T, samples []sample) {
	t.Helper()
	const separator, separatorText = 0xf4, "hlt"
	var input strings.Builder
	for _, s := range samples {
		fmt.Fprintf(&input, "% #x %#x\n", s.code, separator)
	}
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "llvm-mc-19"), "--disassemble", "--triple=x86_64", "--output-asm-variant=1")
	var complaints strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input.String()), &complaints
	output, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("llvm-mc-19: %v\n%.1000s", err, &complaints)
	}
	listings := [][]string{nil}
	for line := range strings.Lines(string(output)) {
		line, _, _ = strings.Cut(line, "#")
		switch line = strings.TrimSpace(line); {
		case line == separatorText:
			listings = append(listings, nil)
		case line != "" && line[0] != '.':
			listings[len(listings)-1] = append(listings[len(listings)-1], line)
		}
	}
	compareListings(t, samples, listings)
}

func compareListings(t *testing.T, samples []sample, listings [][]string) {
	t.Helper()
	if len(samples) == 0 || len(listings) < len(samples) {
		t.Fatalf("got %d listings of %d samples", len(listings), len(samples))
	}
	reported := map[string]bool{}
	for i, s := range samples {
		got, want := normalised(listings[i]), normalised(strings.Split(s.want, ";"))
		if mnemonic, _, _ := strings.Cut(want, " "); got != want && !reported[mnemonic] {
			reported[mnemonic] = true
			t.Errorf("% x says %q, want %q", s.code, got, want)
		}
	}
}

var (
	// The disassemblers disagree on these names.
	mnemonicAliases = map[string]string{"movabs": "mov", "movsd_xmm": "movsd", "cmpsd_xmm": "cmpsd", "sal": "shl"}
	conditionAlias  = strings.NewReplacer("nz", "ne", "z", "e", "nbe", "a", "nb", "ae", "nle", "g", "nl", "ge")
	conditional     = regexp.MustCompile(`^(j|set|cmov)(\w+)$`)
	memoryOperand   = regexp.MustCompile(`^(?:(\w+) )?(?:ptr )?(gs:)?\[(.*)\]$`)
	addressTerm     = regexp.MustCompile(`[-+]?[^-+]+`)
	sizeNames       = map[uint8]string{1: "byte", 2: "word", 4: "dword", 8: "qword"}
	registerSizes   = func() map[string]uint8 {
		sizes := map[string]uint8{}
		for r := range xmm0 {
			for size := range sizeNames {
				sizes[registerName(r, size)] = size
			}
		}
		return sizes
	}()
)

// normalised removes what the disassemblers merely spell differently.
func normalised(listing []string) string {
	var out []string
	for _, line := range listing {
		line = strings.Replace(strings.Join(strings.Fields(line), " "), "addr32 ", "", 1)
		// LLVM may give the prefix a line of its own.
		if locked, ok := strings.CutPrefix(line, "lock "); ok {
			out, line = append(out, "lock"), locked
		}
		mnemonic, rest, _ := strings.Cut(line, " ")
		if alias, ok := mnemonicAliases[mnemonic]; ok {
			mnemonic = alias
		}
		if m := conditional.FindStringSubmatch(mnemonic); m != nil {
			mnemonic = m[1] + conditionAlias.Replace(m[2])
			if m[1] == "j" && registerSizes[rest] == 0 {
				rest = ""
			}
		}
		operands := strings.Split(rest, ", ")
		// The mnemonic of a vector instruction or lea says all about sizes.
		sized, size := !strings.Contains(rest, "xmm") && mnemonic != "lea", uint8(1)
		if strings.Contains(mnemonic, "cvtsi2") {
			sized = true
		}
		for i, operand := range operands {
			if m := memoryOperand.FindStringSubmatch(operand); m != nil {
				if operands[i] = m[2] + normalisedAddress(m[3], m[2] != ""); sized {
					operands[i] = m[1] + " " + operands[i]
				}
			} else if n, ok := parseNumber(operand); ok {
				operands[i] = fmt.Sprintf("%#x", n<<(64-8*size)>>(64-8*size))
			}
			if i == 0 && sized {
				size = operandSize(operand)
			}
		}
		out = append(out, strings.TrimSpace(mnemonic+" "+strings.Join(operands, ", ")))
	}
	return strings.Join(out, "; ")
}

func operandSize(operand string) uint8 {
	for size, name := range sizeNames {
		if strings.HasPrefix(operand, name+" ") {
			return size
		}
	}
	return max(registerSizes[operand], 1)
}

func parseNumber(text string) (uint64, bool) {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return uint64(n), true
	}
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 0, 64)
	return n, err == nil
}

// normalisedAddress writes registers as name*scale, and always a displacement,
// which every form holds in 32 bits.
func normalisedAddress(text string, wraps bool) string {
	if strings.HasPrefix(text, "rip") {
		return "[rip]" // like the target of a jump, the distance has tests of its own
	}
	var terms []string
	var disp uint64
	for _, term := range addressTerm.FindAllString(strings.ReplaceAll(text, " ", ""), -1) {
		if n, ok := parseNumber(term); ok {
			disp += n
			continue
		}
		name, scale, scaled := strings.Cut(strings.TrimPrefix(term, "+"), "*")
		if _, reversed := parseNumber(name); reversed {
			name, scale = scale, name
		}
		if !scaled {
			scale = "1"
		}
		// LLVM has names for the absence of an index.
		if name != "riz" && (name != "eiz" || !wraps) {
			terms = append(terms, name+"*"+scale)
		}
	}
	return fmt.Sprintf("[%s%+d]", strings.Join(terms, "+"), int32(disp))
}

func registerName(r ssa.Reg, size uint8) string {
	legacy := [...]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}
	switch {
	case r >= xmm0:
		return fmt.Sprint("xmm", uint8(r-xmm0))
	case r >= r8:
		return fmt.Sprint("r", uint8(r), map[uint8]string{1: "b", 2: "w", 4: "d"}[size])
	case size == 1:
		return strings.TrimSuffix(legacy[r], "x") + "l"
	}
	return map[uint8]string{4: "e", 8: "r"}[size] + legacy[r]
}

func operandText(o operand, size uint8) string {
	if !o.isMem {
		return registerName(o.base, size)
	}
	text, width := "[", uint8(8)
	if o.inMemory {
		text, width = "gs:[", 4
	}
	if o.base != noReg {
		text += registerName(o.base, width)
	}
	if o.index != noReg {
		text += fmt.Sprintf("+%s*%d", registerName(o.index, width), 1<<o.scale)
	}
	return fmt.Sprintf("%s ptr %s%+d]", sizeNames[min(size, 8)], text, o.disp)
}
