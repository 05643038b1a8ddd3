package fromwasm

import (
	"fmt"
	"maps"
	"math/bits"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// guestLabels lists the functions of the module that get code of their own.
func guestLabels(u *Unit) (labels []string) {
	for _, fn := range u.Funcs() {
		if fn.kind == guestFunction || fn.kind == hostThunk {
			labels = append(labels, fn.Label)
		}
	}
	return labels
}

func TestUnreachableFunctionsAreDropped(t *testing.T) {
	m := load(t, `(module
		(import "h" "called" (func $hostCalled)) (import "h" "listed" (func $hostListed))
		(table funcref (elem $listed $otherType $hostListed))
		(func $listed) (func $otherType (param i32)) (func $called) (func $calledByDead)
		(func $dead (call $calledByDead) (call_indirect (param i32) (i32.const 0) (i32.const 1)))
		(func $exported (export "e"))
		(func $main (export "_start") (call $called) (call $hostCalled) (call_indirect (i32.const 0))))`)
	for words, want := range map[string]string{
		"command":        "hostListed listed called main",
		"command inline": "hostListed listed main",
		"closed":         "hostListed listed called exported main",
		"":               "listed otherType called exported main",
	} {
		if got := strings.Join(guestLabels(NewUnit(m, options(words))), " "); got != want {
			t.Errorf("options %q: got %s, want %s", words, got, want)
		}
	}
}

func TestAnIndirectCallReachesOnlySubtypes(t *testing.T) {
	const module = `(module
		(type $top (sub (func))) (type $left (sub $top (func))) (type $below (sub $left (func)))
		(type $right (sub final $top (func))) (type $unused (sub $below (func)))
		(table funcref (elem $below $right $plain $top $left $below))
		(func $top (type $top)) (func $left (type $left)) (func $below (type $below)) (func $right (type $right)) (func $plain)
		(memory 0) (func $main (export "_start") (call_indirect (type $%s) (memory.size))))`
	for called, want := range map[string]string{
		"top": "top left below right main", "left": "left below main", "below": "below main", "right": "right main", "unused": "main",
	} {
		u := NewUnit(load(t, fmt.Sprintf(module, called)), options("command"))
		if got := strings.Join(guestLabels(u), " "); got != want {
			t.Errorf("a call of type $%s reaches %s, want %s", called, got, want)
		}
	}
}

func TestSupertypesDoNotMultiplyTheCostOfTables(t *testing.T) {
	allocated := func(depth int) uint64 {
		source := "(module (type (sub (func)))"
		for super := range wasm.MaxSubtypeDepth {
			source += fmt.Sprintf("(type (sub %d (func)))", super)
		}
		var elements string
		for i := range 100 {
			source += fmt.Sprintf("(func (type %d))", depth)
			elements += fmt.Sprint(" ", i)
		}
		m := load(t, source+strings.Repeat("(table funcref (elem"+elements+"))", 100)+
			`(func (export "_start") (call_indirect (type 0) (i32.const 0))))`)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		NewUnit(m, options("command"))
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if shallow, deep := allocated(0), allocated(wasm.MaxSubtypeDepth); deep > 2*shallow {
		t.Errorf("planning takes %d bytes with no supertypes, and %d with the most", shallow, deep)
	}
}

func TestWritesAreSummarisedAroundCycles(t *testing.T) {
	u := NewUnit(load(t, `(module (memory 1) (global $g (mut i32) (i32.const 0))
		(table funcref (elem $stores))
		(func $pure (export "0") (drop (i32.load (i32.const 0))) (call $pure))
		(func $stores (export "1") (i32.store (i32.const 0) (i32.const 0)))
		(func $ping (export "2") (call $pong) (call $stores))
		(func $pong (export "3") (call $ping))
		(func $sets (export "4") (global.set $g (i32.const 1)) (call $pure))
		(func $both (export "5") (call $sets) (call $pong))
		(func $indirect (export "6") (param i32) (call_indirect (local.get 0)))
		(func $grows (export "7") (drop (memory.grow (i32.const 1)))))`), options("closed"))
	for i, want := range []ssa.Heap{
		ssa.HeapNone, memoryHeap, memoryHeap, memoryHeap, u.globalHeap(0), ssa.HeapAll, memoryHeap, memorySizeHeap,
	} {
		if got := u.nodes[i].writes; got != want {
			t.Errorf("%s writes class %d, want %d", u.funcLabel(uint32(i)), got, want)
		}
	}
}

func count(f *ssa.Func, op ssa.Op) (n int) {
	for _, b := range f.Order() {
		for _, v := range f.Block(b).Insts {
			if f.At(v).Op == op {
				n++
			}
		}
	}
	return n
}

func TestInliningKeepsACallInEveryCycle(t *testing.T) {
	u := NewUnit(load(t, `(module
		(func $self (export "self") (call $self))
		(func $a (export "a") (call $b)) (func $b (call $c)) (func $c (call $a)))`), options("closed inline"))
	eachFunction(t, u, func(fn Function, f *ssa.Func) {
		if fn.kind == guestFunction && count(f, ssa.OpCall) != 1 {
			t.Errorf("want one call in\n%s", f)
		}
	})
	if got := guestLabels(u); !slices.Equal(got, []string{"self", "a"}) {
		t.Errorf("got functions %q", got)
	}
}

func TestInlinedCodeNamesItsOwnFunction(t *testing.T) {
	u := NewUnit(load(t, `(module
		(func $divide (param i32) (result i32) (i32.div_u (i32.const 1) (local.get 0)))
		(func (export "outer") (param i32) (result i32) (i32.rem_u (i32.const 1) (call $divide (local.get 0)))))`),
		options("closed inline"))
	var got []string
	var translator Translator
	var f ssa.Func
	for _, fn := range u.Funcs() {
		translator.Translate(u, fn, &f)
		for _, b := range f.Order() {
			for _, v := range f.Block(b).Insts {
				if in := f.At(v); in.Op == ssa.OpTrapIf {
					offset, call := translator.Origin(in.Pos)
					got = append(got, f.Name+":"+u.Label(call)+":"+u.Label(offset))
				}
			}
		}
	}
	if want := []string{"func1:outer:divide", "func1::outer"}; !slices.Equal(got, want) {
		t.Errorf("got traps in %q, want %q", got, want)
	}
	if got := u.Label(0); got != "" {
		t.Errorf("offset 0 is in %q", got)
	}
}

// doubling returns a module of n functions, each of which calls the next twice.
func doubling(n int) string {
	var source strings.Builder
	source.WriteString(`(module (memory 1) (export "_start" (func 0))`)
	for i := range n {
		fmt.Fprintf(&source, "(func (i32.store (i32.const %d) (i32.const 1)) (loop (call %d) (call %[2]d)))", i, i+1)
	}
	return source.String() + "(func))"
}

func TestInliningGrowthIsBounded(t *testing.T) {
	const n = 500
	stores := 0
	eachFunction(t, NewUnit(load(t, doubling(n)), options("command inline")), func(_ Function, f *ssa.Func) {
		stores += count(f, ssa.OpStore)
	})
	if stores <= n || stores > 10*n {
		t.Errorf("%d stores became %d", n, stores)
	}
}

func TestOutputIgnoresThreadCount(t *testing.T) {
	m := load(t, doubling(8*bytesPerWorker/20))
	translate := func(threads int) (map[string]string, []*obj.Symbol) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		u := NewUnit(m, options("command"))
		return translateAll(t, u), u.Data()
	}
	texts1, data1 := translate(1)
	texts4, data4 := translate(4)
	if !maps.Equal(texts1, texts4) || !cmp.Equal(data1, data4) {
		t.Error("one thread and four give different output")
	}
}

func TestInitDoesNotGrowWithSegments(t *testing.T) {
	size := func(n int) (values int) {
		m := load(t, `(module (import "m" "f" (func $f)) (import "m" "g" (global $g funcref)) (memory 1) (table 9 funcref) (func $own)`+
			strings.Repeat(`(data (i32.const 1) "x") (data "y") (global i64 (i64.const 7)) (elem func $own)
				(elem (i32.const 1) funcref (ref.func $f) (global.get $g) (ref.func $own))`, n)+")")
		eachFunction(t, NewUnit(m, Options{}), func(fn Function, f *ssa.Func) {
			if fn.kind == initFunction {
				for _, b := range f.Order() {
					values += len(f.Block(b).Insts)
				}
			}
		})
		return values
	}
	if few, many := size(2), size(500); few == 0 || many != few {
		t.Errorf("%d instructions for a few segments, %d for many", few, many)
	}
}

func TestUnusedLocalsCostNothing(t *testing.T) {
	m := load(t, `(module (func (export "f") (param i32) (result f64)
		(local`+strings.Repeat(" i64", 5000)+` f64) (local.get 5001)))`)
	u := NewUnit(m, Options{})
	var translator Translator
	var f ssa.Func
	translator.Translate(u, u.Funcs()[0], &f)
	if vars := translator.b.NewVar(ssa.I32); vars != 2 || !strings.Contains(f.String(), "return 0:f64") {
		t.Errorf("%d variables for\n%s", vars, &f)
	}
}

// TestEveryTypedInstruction translates each instruction whose type is fixed, so
// that the verifier checks its row against the SSA op's signature.
func TestEveryTypedInstruction(t *testing.T) {
	m := load(t, `(module (memory 1) (table 1 funcref) (elem func) (data ""))`)
	for op := range wasm.NumOpcodes {
		sig := op.Info().Type
		if sig == nil {
			continue
		}
		var code []wasm.Instr
		for i := range sig.Params {
			code = append(code, wasm.Instr{Op: wasm.OpLocalGet, Index: uint32(i)})
		}
		natural := uint8(bits.TrailingZeros8(max(op.Info().Width, 1)))
		index := uint32(len(m.Funcs))
		m.Types = append(m.Types, wasm.Type{FuncType: *sig})
		m.Funcs = append(m.Funcs, wasm.Func{Type: index, Body: wasm.NewExpr(append(code, wasm.Instr{Op: op, Align: natural})...)})
		m.Exports = append(m.Exports, wasm.Export{Name: op.String(), Index: index})
	}
	m, err := wasm.Load(wasm.Encode(m), wasm.Supported)
	if err != nil {
		t.Fatal(err)
	}
	for _, words := range []string{"", "closed"} {
		sameAs := map[string]string{}
		eachFunction(t, NewUnit(m, options(words)), func(fn Function, f *ssa.Func) {
			if fn.kind != guestFunction {
				return
			}
			f.Name = "f"
			text := f.Canonical()
			// A relaxed instruction may be its strict counterpart, and no other.
			if other, found := sameAs[text]; found && other != strings.Replace(fn.Label, "relaxed_trunc", "trunc_sat", 1) {
				t.Errorf("%s and %s both become\n%s", other, fn.Label, text)
			}
			sameAs[text] = fn.Label
		})
	}
}

func TestSplitCoversExactly(t *testing.T) {
	for _, widest := range []uint64{wordSize, vectorSize} {
		for size := uint64(1); size <= maxInlineCopy; size++ {
			pieces := split(nil, size, widest)
			covered := make([]bool, size)
			for _, p := range pieces {
				if uint64(p.size) > widest || p.size&(p.size-1) != 0 || p.offset+uint64(p.size) > size {
					t.Fatalf("%d bytes: bad piece in %v", size, pieces)
				}
				for i := range uint64(p.size) {
					covered[p.offset+i] = true
				}
			}
			if first := pieces[0]; slices.Contains(covered, false) || first.offset+uint64(first.size) != size {
				t.Errorf("%d bytes: got %v", size, pieces)
			}
		}
	}
}

func BenchmarkTranslate(b *testing.B) {
	const statement = `(if (i32.load (local.get 0)) (then (local.set 0 (i32.add (local.get 0) (i32.const 4)))))`
	u := NewUnit(load(b, `(module (memory 1) (func (export "f") (param i32) (loop`+strings.Repeat(statement, 100)+`(br 0))))`), options("closed"))
	var translator Translator
	var f ssa.Func
	fn := u.Funcs()[0]
	b.ReportAllocs()
	for b.Loop() {
		translator.Translate(u, fn, &f)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*fn.Size), "ns/instruction")
}
