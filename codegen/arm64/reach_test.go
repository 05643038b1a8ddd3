package arm64_test

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/internal/launch"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/wasm"
)

// These tests run code that is too far apart for an instruction's own field. Each
// also looks into the executable, to be sure that the limit was really crossed.

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func symbolsOf(t *testing.T, executable []byte) map[string]elf.Symbol {
	file, err := elf.NewFile(bytes.NewReader(executable))
	check(t, err)
	symbols, err := file.Symbols()
	check(t, err)
	byName, code := map[string]elf.Symbol{}, file.Section(".text")
	for _, s := range symbols {
		s.Value += code.Offset - code.Addr // now an offset in the file, for functions
		byName[s.Name] = s
	}
	return byName
}

// instructions returns the code of the function $far.
func instructions(t *testing.T, m *wasm.Module) []uint32 {
	p, err := compile.Server(t.Context(), compile.Config{Target: target, Level: 2}, []*wasm.Module{m}, true)
	check(t, err)
	far := symbolsOf(t, p.Bytes)["far"]
	words := make([]uint32, far.Size/4)
	_, err = binary.Decode(p.Bytes[far.Value:], binary.LittleEndian, words)
	check(t, err)
	return words
}

// longForms names the sequences in code that stand for one instruction out of reach.
func longForms(code []uint32) map[string]bool {
	found := map[string]bool{}
	for i, word := range code[:len(code)-3] {
		next := code[i+1]
		jumps, distance := next>>26 == 0x05, int32(next<<6)>>4
		way := map[bool]string{false: " forward", true: " back"}[distance < 0]
		switch distance = max(distance, -distance); {
		case jumps && word&0x7e07ffe0 == 0x36000040 && distance >= 32<<10:
			found["tbz"+way] = true
		case jumps && word&0x7effffe0 == 0x34000040 && distance >= 1<<20:
			found["cbz"+way] = true
		case jumps && word&0xfffffff0 == 0x54000040 && distance >= 1<<20:
			found["b.cond"+way] = true
		case word == 0x10000010 && code[i+3]>>24 == 0x3c: // adr x16, .
			found["literal"] = true
		case word == 0x10000010:
			found["table"] = true
		}
	}
	return found
}

// filler returns code of about size bytes that changes $x, and that nothing can shorten.
func filler(size int) string {
	var code strings.Builder
	code.WriteString("local.get $x ")
	for i := range uint64(size / 20) {
		fmt.Fprintf(&code, "i64.const 7 i64.rotl i64.const %d i64.%s\n", (i+1)*0x9e3779b97f4a7c15, [...]string{"xor", "add"}[i%2])
	}
	return code.String() + "local.set $x"
}

func TestBranchesBeyondTheirReach(t *testing.T) {
	for _, c := range []struct {
		size  int
		again string
		want  []string
	}{
		{40 << 10, "(i32.and (local.get $n) (i32.const 1))", []string{"tbz forward", "tbz back"}},
		{1100 << 10, "(i32.gt_s (local.get $n) (i32.const 1))", []string{"tbz forward", "cbz forward", "b.cond forward", "b.cond back", "literal", "table"}},
	} {
		var exports strings.Builder
		// Each way out in turn, the division's trap, and then the whole loop.
		for i, args := range []string{"4 1 1 0", "0 0 1 0", "0 1 99 0", "0 1 1 1", "0 1 1 2", "0 1 1 3", "0 1 1 4", "0 1 0 0", "0 1 1 0"} {
			fmt.Fprintf(&exports, `(func (export "f%d") (param i64) (result i64) i32.const %s local.get 0 call $far)`, i, strings.ReplaceAll(args, " ", " i32.const "))
		}
		m := load(t, `(module `+exports.String()+`
			(func $far (param $bit i32) (param $zero i32) (param $small i32) (param $case i32) (param $x i64) (result i64) (local $n i32)
				(local.set $x (i64x2.extract_lane 1 (i64x2.add (i64x2.splat (local.get $x)) (v128.const i64x2 1 0x123456789abcdef))))
				(local.set $n (i32.div_u (i32.const 4) (local.get $small)))
				(block $a (block $b (block $c (block $d
					(if (i32.and (local.get $bit) (i32.const 4)) (then unreachable))
					(br_if $a (i32.eqz (local.get $zero)))
					(if (i32.gt_u (local.get $small) (i32.const 50)) (then unreachable))
					(block $on (br_table $on $a $b $c $d $on (local.get $case)))
					(loop $again `+filler(c.size)+`
						(local.set $n (i32.sub (local.get $n) (i32.const 1)))
						(br_if $again `+c.again+`)))
					(local.set $x (i64.mul (local.get $x) (i64.const 3))))
					(local.set $x (i64.rotl (local.get $x) (i64.const 9))))
					(local.set $x (i64.add (local.get $x) (i64.const 5))))
				(local.get $x)))`)
		found := longForms(instructions(t, m))
		for _, form := range c.want {
			if !found[form] {
				t.Errorf("%d bytes: no long form of %s among %v", c.size, form, found)
			}
		}
		execute(t, m, 2, 2)
	}
}

func TestSlotsBeyondTheirReach(t *testing.T) {
	const count = 4500 // of each type, so that even the 16-byte slots pass 64 KiB
	var loads, sums strings.Builder
	for i := range count {
		fmt.Fprintf(&loads, "(v128.load offset=%d (local.get 0)) (i64.load offset=%d (local.get 0))\n", 3*i, 5*i)
		sums.WriteString("local.get $x i64.const 3 i64.rotl i64.add local.set $x i64x2.extract_lane 1 local.get $x i64.xor local.set $x\n")
	}
	m := load(t, `(module (memory (export "memory") 1)
		(func $stir (local $i i32) (loop $next
			(i64.store (local.get $i) (i64.mul (i64.add (i64.load (local.get $i)) (i64.extend_i32_u (local.get $i))) (i64.const 0x9e3779b97f4a7c15)))
			(br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 8))) (i32.const 65536)))))
		(func $far (export "far") (param i32) (result i64) (local $x i64)
			(local.set 0 (i32.and (local.get 0) (i32.const 255)))
			`+loads.String()+` call $stir `+sums.String()+` local.get $x))`)
	code := instructions(t, m)
	for name, access := range map[string]uint32{"ldr x": 0xf8716be0, "str x": 0xf8316be0, "ldr q": 0x3cf16be0, "str q": 0x3cb16be0} {
		if !slices.ContainsFunc(code, func(word uint32) bool { return word&^31 == access }) {
			t.Errorf("no %s at [sp, x17]", name)
		}
	}
	execute(t, m, 2, 3)
}

// Jump tables are the cheapest code to compile: four bytes for one of Wasm.
func TestCallsBeyondTheirReach(t *testing.T) {
	testenv.Runs(t, target)
	const pads, entries = 9, 4 << 20
	var calls strings.Builder
	for i := range pads {
		fmt.Fprintf(&calls, "(call %d (global.get $g)) ", 3+i)
	}
	m := load(t, `(module (global $g (mut i32) (i32.const 1))
		(func $first (export "_start") `+calls.String()+` (call $last))
		(func $second (global.set $g (i32.add (global.get $g) (i32.const 40))))
		(func $third (if (i32.eq (global.get $g) (i32.const 41)) (then (drop (i32.div_u (i32.const 1) (i32.const 0))))))
		`+strings.Repeat("(func (param i32))", pads)+`
		(func $last (call $second) (call $third) unreachable))`)
	// block block (br_table 0 1 0 1 ... (local.get 0)) end unreachable end
	body := binary.AppendUvarint([]byte{0x02, 0x40, 0x02, 0x40, 0x20, 0, 0x0e}, entries-1)
	body = append(append(body, bytes.Repeat([]byte{0, 1}, entries/2)...), 0x0b, 0x00, 0x0b, 0x0b)
	for i := range pads {
		m.Funcs[3+i].Body = wasm.Expr{Code: body}
	}
	m, err := wasm.Load(wasm.Encode(m), wasm.Supported) // for the offsets by which a trap names functions
	check(t, err)
	executable, err := compile.Command(t.Context(), compile.Config{Target: target, Workers: 1}, m, image.Settings{})
	check(t, err)
	symbols := symbolsOf(t, executable)
	for _, pair := range [][2]string{{"first", "last"}, {"second", "last"}, {"third", "runtime.trap7"}} {
		if distance := int64(symbols[pair[1]].Value - symbols[pair[0]].Value); distance < 128<<20 || symbols[pair[0]].Size == 0 {
			t.Errorf("%s is only %d bytes before %s", pair[0], distance, pair[1])
		}
	}

	path := filepath.Join(t.TempDir(), "far")
	check(t, exefile.Write(path, executable))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd, err := launch.Command(ctx, target, path, []string{"far"})
	check(t, err)
	if out, err := cmd.CombinedOutput(); !strings.HasPrefix(string(out), "wasm trap: integer divide by zero\n    in third") {
		t.Errorf("got %q (%v), want the trap at the end of the calls", out, err)
	}
}
