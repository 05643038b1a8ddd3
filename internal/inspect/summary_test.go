package inspect

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/terminal"
	"github.com/ingot-wasm/ingot/wasm"
)

func TestFeatures(t *testing.T) {
	for _, test := range []struct{ want, fields string }{
		{"", `(memory 1) (table 1 funcref) (global (mut i32) (i32.const 0)) (data (i32.const 0)) (func (block (result i32) (i32.const 1)) drop)`},
		{signExtension, `(func (drop (i64.extend32_s (i64.const 0))))`},
		{saturation, `(func (drop (i32.trunc_sat_f32_s (f32.const 0))))`},
		{bulkMemory, `(memory 1) (func (memory.fill (i32.const 0) (i32.const 0) (i32.const 0)))`},
		{bulkMemory, `(data "passive")`},
		{referenceTypes, `(table 1 funcref) (func (drop (table.size 0)))`},
		{referenceTypes, `(table 1 funcref) (table 1 funcref)`},
		{multiValue, `(func (i32.const 0) (block (param i32) drop))`},
		{simd, `(func (local v128))`},
		{simd, `(func (drop (i8x16.splat (i32.const 0))))`},
		{mutableGlobals, `(global (export "g") (mut i32) (i32.const 0))`},
		{"extended-const", `(global i32 (i32.add (i32.const 1) (i32.const 2)))`},
		{"tail-call", `(func return_call 0)`},
		{"exception-handling", `(tag)`},
		{"legacy-exceptions", `(func try catch_all end)`},
		{"function-references", `(func unreachable call_ref 0)`},
		{"gc", `(type (struct))`},
		{"gc", `(global i32 (i32.const 0)) (global i32 (global.get 0))`},
		{"multi-memory", `(memory 1) (memory 1)`},
		{"memory64", `(memory i64 1)`},
		{"relaxed-simd simd", `(func unreachable f32x4.relaxed_min drop)`},
		{"threads", `(func atomic.fence)`},
		{"wide-arithmetic", `(func unreachable i64.add128 drop drop)`},
		{branchHints, `(func (i32.const 0) (@metadata.code.branch_hint "\01") if end)`},
	} {
		if got, _ := features(load(t, "(module "+test.fields+")")); strings.Join(got, " ") != test.want {
			t.Errorf("%s uses %q, want %q", test.fields, got, test.want)
		}
	}
}

func TestMemoriesAreDescribed(t *testing.T) {
	var out bytes.Buffer
	if err := must(Summarise("m.wat", []byte(`(memory 1) (memory i64 2 3 shared)`), 1))(t).WriteText(&out, terminal.Style{}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"1 at first, with no maximum\n", "2 at first, 3 at most, 64-bit, shared\n"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in\n%s", want, &out)
		}
	}
}

func TestRefusedBodyLeavesTheDeclarations(t *testing.T) {
	m := load(t, `(module (func (export "f")))`)
	const suspend, end = 0xe2, 0x0b
	m.Funcs[0].Body.Code = []byte{suspend, 0, end}
	s := must(Summarise("m.wasm", wasm.Encode(m), 1))(t)
	if s.Object.Buildable || s.Contents == nil || len(s.Exports) != 1 || !slices.Equal(s.Unsupported, []string{"stack switching"}) {
		t.Errorf("got %+v with %+v", s, s.Contents)
	}
	m.Exports[0].Index = 7
	if s := must(Summarise("m.wasm", wasm.Encode(m), 1))(t); s.Contents != nil || s.Executable.Reason == "" {
		t.Errorf("with a bad export, got %+v", s)
	}
}

func TestTextHasNoControlCharacters(t *testing.T) {
	m := load(t, crowded(1))
	m.Imports[0].Module, m.Exports[0].Name = awkwardName, awkwardName
	m.Customs = []wasm.Custom{{Name: awkwardName}}
	var out bytes.Buffer
	if err := must(Summarise(awkwardName, wasm.Encode(m), 5))(t).WriteText(&out, terminal.Style{}); err != nil {
		t.Fatal(err)
	}
	out.WriteString(must(choose(t, crowded(1), "_start").Assembly())(t))
	// The file, import, export, section, function, reason and callee.
	if strings.Contains(out.String(), "\x1b") || strings.Count(out.String(), `\x1b[2J`) != 7 {
		t.Errorf("got %q", &out)
	}
}

func TestChoose(t *testing.T) {
	m := load(t, `(module
		(import "wasi_snapshot_preview1" "sched_yield" (func $yield (result i32)))
		(memory (export "memory") 1)
		(func $main (export "_start") (call 2) (call 3))
		(func $twin) (func $other) (func $unused))`)
	m.Funcs[3].Name = "twin"
	inspector := must(compile.NewInspector(withoutInlining, m, nil))(t)
	for name, want := range map[string]string{
		"main": "func1", "$main": "func1", "_start": "func1", "3": "func3", "func2": "func2", "ingot.main": "ingot.main",
		"twin": "such as 2 or 3", "yield": "is imported", "unused": "nothing calls it", "5": "the module has 5",
		"AI": `1 "main"`, "memory": "no function",
	} {
		subject, err := Choose(m, inspector, name)
		if err == nil && subject.function.Symbol != want || err != nil && (!strings.Contains(err.Error(), want) || !strings.Contains(want, " ")) {
			t.Errorf("%q gives %+v and %v, want %q", name, subject, err, want)
		}
	}
}
