package spectests

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/wasm"
)

// walk is a loop of accesses near two pointers, which step on each trip. It can be
// written as a function, and run on a model of memory.
type walk struct {
	steps   []walkStep
	strides [2]uint64
}

type walkStep struct {
	kind           walkKind
	pointer        int
	addend, offset uint64
	width          uint64
}

type walkKind int

const (
	walkStore walkKind = iota
	walkSkip           // over the next step, on odd trips
	walkDivide
	walkLoad // and every kind above
)

func pick(r *rand.Rand, choices ...int64) uint64 { return uint64(choices[r.IntN(len(choices))]) }

func randomWalk(r *rand.Rand) (w walk) {
	for i := range w.strides {
		w.strides[i] = pick(r, 0, 1, 8, 8, 16, 32, -8, 1<<27, 1<<31)
	}
	for range 2 + r.IntN(5) {
		w.steps = append(w.steps, walkStep{
			kind: walkKind(pick(r, 0, 0, 0, 1, 2, 3, 3, 3, 3, 3)), pointer: r.IntN(3) / 2, width: pick(r, 1, 4, 8),
			addend: pick(r, 0, 0, 0, 0, 4, 8, 16, 24, -8, -16, 300), offset: pick(r, 0, 0, 0, 1, 8, 16),
		})
	}
	return w
}

// text gives the function's body, for addresses of the type named at.
func (w walk) text(at string) string {
	number := func(n uint64) string {
		if at == "i32" {
			n = uint64(uint32(n))
		}
		return fmt.Sprintf("(%s.const %d)", at, n)
	}
	var body strings.Builder
	skipping := false
	for _, s := range w.steps {
		bits := map[uint64]string{1: "8", 4: "32"}[s.width]
		place := fmt.Sprintf("$m offset=%d (%s.add (local.get %d) %s)", s.offset, at, s.pointer, number(s.addend))
		var code string
		switch s.kind {
		case walkSkip:
			skipping = true
			continue
		case walkStore:
			code = fmt.Sprintf("(i64.store%s %s (i64.add (local.get $sum) (local.get $trips)))", bits, place)
		case walkDivide:
			code = "(drop (i64.div_u (i64.const 1) (i64.sub (local.get $trips) (i64.const 2))))"
		default:
			if bits != "" {
				bits += "_u"
			}
			code = fmt.Sprintf("(local.set $sum (i64.add (local.get $sum) (i64.load%s %s)))", bits, place)
		}
		if skipping {
			code, skipping = "(if (i64.eqz (i64.and (local.get $trips) (i64.const 1))) (then "+code+"))", false
		}
		body.WriteString(code)
	}
	for i, stride := range w.strides {
		fmt.Fprintf(&body, "(local.set %d (%s.add (local.get %[1]d) %[3]s))", i, at, number(stride))
	}
	return fmt.Sprintf(`(param %s %[1]s) (param $trips i64) (result i64) (local $sum i64)
		(loop %s (br_if 0 (i64.ne (local.tee $trips (i64.sub (local.get $trips) (i64.const 1))) (i64.const 0))))
		(local.get $sum)`, at, &body)
}

// run returns the function's result, or its trap.
func (w walk) run(memory []byte, mask uint64, pointers [2]uint64, trips uint64) (sum uint64, trap string) {
	for ; trips > 0; trips-- {
		skipping := false
		for _, s := range w.steps {
			skipped := skipping && trips%2 == 1
			if skipping = s.kind == walkSkip; skipping || skipped {
				continue
			}
			if s.kind == walkDivide {
				if trips == 2 {
					return 0, "integer divide by zero"
				}
				continue
			}
			address := (pointers[s.pointer] + s.addend) & mask
			if address > uint64(len(memory))-s.offset-s.width {
				return 0, "out of bounds memory access"
			}
			stored := sum + trips
			for i := range s.width {
				if at := address + s.offset + i; s.kind == walkStore {
					memory[at] = byte(stored >> (8 * i))
				} else {
					sum += uint64(memory[at]) << (8 * i)
				}
			}
		}
		pointers[0], pointers[1] = pointers[0]+w.strides[0], pointers[1]+w.strides[1]
	}
	return sum, ""
}

// walkScript checks each call's outcome, and then a digest of the memory.
func walkScript(seed uint64, at, earlierMemories string) string {
	const functions, callsEach = 40, 12
	r, memory, mask := rand.New(rand.NewPCG(seed, 0)), make([]byte, wasm.PageSize), ^uint64(0)
	if at == "i32" {
		mask >>= 32
	}
	var module, calls strings.Builder
	for i := range functions {
		w := randomWalk(r)
		fmt.Fprintf(&module, "(func (export \"f%d\") %s)\n", i, w.text(at))
		for range callsEach {
			var pointers [2]uint64
			for j := range pointers {
				near := pick(r, 0, 0, 64, 64, wasm.PageSize, wasm.PageSize-40, wasm.PageSize-40, -300, 1<<30, 1<<32)
				pointers[j] = (near + 4*r.Uint64N(12) - 24) & mask
			}
			trips := pick(r, 1, 1, 2, 5)
			call := fmt.Sprintf("(invoke \"f%d\" (%s.const %d) (%[2]s.const %[4]d) (i64.const %d))", i, at, pointers[0], pointers[1], trips)
			if sum, trap := w.run(memory, mask, pointers, trips); trap != "" {
				fmt.Fprintf(&calls, "(assert_trap %s %q)\n", call, trap)
			} else {
				fmt.Fprintf(&calls, "(assert_return %s (i64.const %d))\n", call, sum)
			}
		}
		var digest uint64
		for _, b := range memory {
			digest = digest*31 + uint64(b)
		}
		fmt.Fprintf(&calls, "(assert_return (invoke \"digest\") (i64.const %d))\n", digest)
	}
	return fmt.Sprintf(`(module %s (memory $m %s 1 1) %s
		(func (export "digest") (result i64) (local $p %[2]s) (local $h i64)
			(loop (local.set $h (i64.add (i64.mul (local.get $h) (i64.const 31)) (i64.load8_u $m (local.get $p))))
				(br_if 0 (%[2]s.ne (local.tee $p (%[2]s.add (local.get $p) (%[2]s.const 1))) (%[2]s.const 65536))))
			(local.get $h)))
		%[4]s`, earlierMemories, at, &module, &calls)
}

// Whichever checks are shared, strengthened or hoisted, the same accesses trap,
// after the same stores. Memories that follow eight others have no guard.
func TestWalksNearTheEdgesOfMemory(t *testing.T) {
	dir, eight := t.TempDir(), strings.Repeat("(memory i64 0 0)", 8)
	for seed := range uint64(3) {
		for name, script := range map[string]string{
			"fenced": walkScript(seed, "i64", ""), "movable64": walkScript(seed, "i64", eight), "movable32": walkScript(seed, "i32", eight),
		} {
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(name, seed, ".wast")), []byte(script), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	runScripts(t, variants(), allFeatures, find(t, dir))
}
