package inspect

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/disasm"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/wasm"
)

// TestLLVMAgrees assembles what we print. LLVM must then read the same
// instruction, with the same relocation, as in the bytes that we printed it for.
func TestLLVMAgrees(t *testing.T) {
	modules := []*wasm.Module{extensions(t)}
	for seed := range uint64(12) {
		modules = append(modules, load(t, generate.Program(seed, generate.Options{SIMD: true, Command: seed%2 == 0})))
	}
	// The first module of a script has a function for each of its instructions.
	for _, path := range must(filepath.Glob(filepath.Join(testenv.SpecSuiteV2(t), "*.0.wasm")))(t) {
		if m, err := wasm.Load(must(os.ReadFile(path))(t), wasm.Supported); err == nil && compile.CheckObject(m) == nil && len(m.Funcs) < 200 {
			modules = append(modules, m)
		}
	}
	checkAllTargets(t, modules)
}

func checkAllTargets(t *testing.T, modules []*wasm.Module) {
	for _, cfg := range []compile.Config{{Target: "linux/amd64"}, {Target: "linux/amd64", CPU: "x86-64-v2"}, {Target: "linux/arm64"}} {
		t.Run(cfg.Target+cfg.CPU, func(t *testing.T) {
			t.Parallel()
			cfg.Level = compile.MaxLevel
			r := &roundTrip{t: t, seen: map[string]bool{}}
			for _, m := range modules {
				var object *compile.ObjectSettings
				if compile.CheckCommand(m) != nil {
					object = new(compile.ObjectSettings)
				}
				inspector := must(compile.NewInspector(cfg, m, object))(t)
				for _, fn := range inspector.Unit().Funcs() {
					r.add(must(inspector.Compile(fn, func(compile.Stage) {}))(t))
				}
			}
			r.check()
		})
	}
}

// roundTrip holds two assembly files with an instruction in each slot: one has
// the bytes, and the other our text.
type roundTrip struct {
	t               *testing.T
	machine         obj.Machine
	seen            map[string]bool
	texts           []string
	asBytes, asText strings.Builder
}

var (
	localLabel = regexp.MustCompile(`\.(b\d+|L[0-9a-f]+)\b`)
	// One instruction stands for all that differ only in these.
	numbers = regexp.MustCompile(`0x[0-9a-f]+|\d+\)|func\d+`)
)

func (r *roundTrip) add(code *compile.Emitted) {
	r.machine = code.Machine
	lines := disassemble(code)
	offsets, covered := map[string]uint32{}, []byte(nil)
	for _, line := range lines {
		covered, offsets[line.Label] = append(covered, line.Bytes...), line.Offset
		for _, b := range line.Blocks {
			offsets[disasm.BlockLabel(b)] = line.Offset
		}
	}
	if !bytes.Equal(covered, code.Symbol.Bytes) {
		r.t.Fatalf("the listing of %s has other bytes than its code", code.Symbol.Name)
	}
	relocs := code.Symbol.Relocs
	for _, line := range lines {
		text := localLabel.ReplaceAllStringFunc(line.Text, func(label string) string {
			offset, ok := offsets[label]
			if !ok {
				r.t.Fatalf("%q refers to a label that no line has", line.Text)
			}
			return fmt.Sprintf("(HERE%+d)", int(offset)-int(line.Offset))
		})
		raw := ".byte " + strings.ReplaceAll(fmt.Sprintf("% #x", line.Bytes), " ", ",")
		if line.Offset < code.Landmarks.Data && strings.HasPrefix(text, ".") {
			r.t.Fatalf("%s was not decoded", text)
		}
		for ; len(relocs) > 0 && relocs[0].Offset < line.Offset+uint32(len(line.Bytes)); relocs = relocs[1:] {
			raw += "\n" + relocDirective(relocs[0], line)
		}
		if code.Machine == obj.AMD64 && line.Offset < code.Landmarks.Data && line.Bytes[0] == 0xc4 {
			text = "{vex3} " + text // or LLVM exchanges operands to save a byte
		}
		if form := fmt.Sprint(len(line.Bytes), numbers.ReplaceAllString(text, "N")); !r.seen[form] {
			r.seen[form] = true
			slot := fmt.Sprintf("slot%d", len(r.texts))
			r.texts = append(r.texts, line.Text)
			fmt.Fprintf(&r.asBytes, ".p2align 4, 0xcc\n%s: %s\n", slot, strings.ReplaceAll(raw, "HERE", slot))
			fmt.Fprintf(&r.asText, ".p2align 4, 0xcc\n%s: %s\n", slot, strings.ReplaceAll(text, "HERE", slot))
		}
	}
}

var relocNames = map[obj.RelocKind]string{
	obj.Abs64: "R_X86_64_64", obj.Abs32: "R_X86_64_32", obj.Rel32: "R_X86_64_PC32",
	obj.Call26: "R_AARCH64_CALL26", obj.Jump26: "R_AARCH64_JUMP26", obj.Page21: "R_AARCH64_ADR_PREL_PG_HI21",
	obj.Low12: "R_AARCH64_ADD_ABS_LO12_NC", obj.Low12Access8: "R_AARCH64_LDST8_ABS_LO12_NC",
	obj.Low12Access16: "R_AARCH64_LDST16_ABS_LO12_NC", obj.Low12Access32: "R_AARCH64_LDST32_ABS_LO12_NC",
	obj.Low12Access64: "R_AARCH64_LDST64_ABS_LO12_NC", obj.Low12Access128: "R_AARCH64_LDST128_ABS_LO12_NC",
}

func relocDirective(reloc obj.Reloc, line disasm.Line) string {
	return fmt.Sprintf(".reloc HERE+%d, %s, %s%+d", reloc.Offset-line.Offset, relocNames[reloc.Kind], reloc.Target, reloc.Addend)
}

func (r *roundTrip) check() {
	want, got := r.readBack(r.asBytes.String()), r.readBack(r.asText.String())
	if len(r.texts) < 1000 || len(want) != len(r.texts) || len(got) != len(r.texts) {
		r.t.Fatalf("%d instructions gave %d and %d slots", len(r.texts), len(want), len(got))
	}
	r.t.Logf("%d distinct lines", len(r.texts))
	reported := map[string]bool{}
	for i, text := range r.texts {
		if mnemonic, _, _ := strings.Cut(text, " "); got[i] != want[i] && !reported[mnemonic] {
			reported[mnemonic] = true
			r.t.Errorf("we print %q, which is %q, for %q", text, got[i], want[i])
		}
	}
}

var (
	slotHeading = regexp.MustCompile(`(?m)^<slot\d+>:\n`)
	firstInst   = regexp.MustCompile(`^.*(\n.*R_(X86_64|AARCH64)_.*)?`)
	comment     = regexp.MustCompile(`(?m)\s+(# |// ).*$`)
	shiftByOne  = regexp.MustCompile(`^((?:sh[lr]|sar|ro[lr])[bwlq] )\$0x1, `)
	// These relocations give the same bytes in an executable.
	alike = strings.NewReplacer("R_X86_64_PLT32", "R_X86_64_PC32", "R_X86_64_32S", "R_X86_64_32")
)

// readBack assembles a file, and returns LLVM's reading of each slot's start.
func (r *roundTrip) readBack(source string) (slots []string) {
	object, triple := filepath.Join(r.t.TempDir(), "slots.o"), "aarch64"
	if r.machine == obj.AMD64 {
		source, triple = ".intel_syntax noprefix\n"+source, "x86_64"
	}
	filter(r.t, source, "llvm-mc-19", "--filetype=obj", "--triple="+triple, "-o", object)
	// Without its mapping symbols, what was given as bytes is taken for code.
	filter(r.t, "", "llvm-objcopy-19", "--wildcard", "--strip-symbol=$*", object)
	listing := filter(r.t, "", "llvm-objdump-19", "-drz", "--no-show-raw-insn", "--no-leading-addr", object)
	for i, slot := range slotHeading.Split(listing, -1)[1:] {
		if !strings.HasPrefix(r.texts[i], ".") {
			slot = firstInst.FindString(slot) // the padding's length may differ
		}
		slots = append(slots, canonical(slot))
	}
	return slots
}

// canonical gives one spelling to an x86 instruction that has two encodings,
// since LLVM need not choose the one that we did.
func canonical(inst string) string {
	words := strings.Fields(alike.Replace(comment.ReplaceAllString(inst, "")))
	var immediate int
	if strings.HasPrefix(words[0], "xchg") {
		words[1] = strings.TrimSuffix(words[1], ",")
		slices.Sort(words[1:])
	} else if strings.HasSuffix(words[0], "w") && len(words) > 1 {
		if _, err := fmt.Sscanf(words[1], "$%v,", &immediate); err == nil {
			words[1] = fmt.Sprintf("$%#x,", uint16(immediate))
		}
	}
	return shiftByOne.ReplaceAllString(strings.Join(words, " "), "$1")
}

func TestCodeIsThatOfABuild(t *testing.T) {
	compared := 0
	for seed := range uint64(8) {
		m, cfg := load(t, generate.Program(seed, generate.Options{Command: true})), withoutInlining
		exe := must(elf.NewFile(bytes.NewReader(must(compile.Command(t.Context(), cfg, m, image.Settings{}))(t))))(t)
		section := exe.Section(".text")
		linked, inspector := must(section.Data())(t), must(compile.NewInspector(cfg, m, nil))(t)
		built := map[string][]byte{}
		for _, s := range must(exe.Symbols())(t) {
			if elf.ST_TYPE(s.Info) == elf.STT_FUNC {
				built[s.Name] = linked[s.Value-section.Addr:][:s.Size]
			}
		}
		for _, fn := range inspector.Unit().Funcs() {
			if _, isGuest := fn.Index(); !isGuest || fn.Label == "_start" || built[fn.Label] == nil {
				continue
			}
			code := must(inspector.Compile(fn, func(stage compile.Stage) { stage.Func.Frequencies() }))(t)
			want := bytes.Clone(built[fn.Label])
			for _, reloc := range code.Symbol.Relocs {
				clear(want[reloc.Offset:][:4])
			}
			if compared++; !bytes.Equal(code.Symbol.Bytes, want) {
				t.Errorf("seed %d: %s differs from the function in the executable", seed, fn.Label)
			}
		}
	}
	if compared < 8 {
		t.Errorf("only %d functions were compared", compared)
	}
}
