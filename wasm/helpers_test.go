package wasm

import (
	"errors"
	"strings"
	"testing"
)

const header = Magic + "\x01\x00\x00\x00"

// binaryOf joins a header and sections, each given as its id and contents.
func binaryOf(sections ...string) []byte {
	b := []byte(header)
	for _, s := range sections {
		b = appendSized(append(b, s[0]), s[1:])
	}
	return b
}

// withBodies returns a module with a memory and a function of no type for each
// body, which is given without its final end.
func withBodies(bodies ...string) *Module {
	m := &Module{Types: []Type{{}}, Memories: []Memory{{}}}
	for _, body := range bodies {
		m.Funcs = append(m.Funcs, Func{Body: Expr{Code: []byte(body + "\x0b")}})
	}
	return m
}

func bodyBinary(body string) []byte { return Encode(withBodies(body)) }

func mustLoad(t testing.TB, data []byte) *Module {
	t.Helper()
	m, err := Load(data, Supported)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// mustRefuse checks that data is refused with a message that contains want.
func mustRefuse(t *testing.T, data []byte, kind ErrorKind, want string) *Error {
	t.Helper()
	_, err := Load(data, Supported)
	fault, ok := errors.AsType[*Error](err)
	if !ok || fault.Kind != kind || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v (%#v), want kind %d and %q", err, fault, kind, want)
	}
	return fault
}

// everySection returns a valid module that uses each section and kind of segment.
func everySection() *Module {
	zero := NewExpr(Instr{Op: OpI32Const})
	return &Module{
		Name:  "all",
		Types: []Type{{}, {FuncType: FuncType{Params: []ValType{I32, V128}, Results: []ValType{F64}}}},
		Imports: []Import{
			{"env", "f", KindFunc, 0}, {"env", "t", KindTable, 0}, {"env", "g", KindGlobal, 0},
		},
		Funcs: []Func{{Type: 1, Imported: true, Name: "imported"}, {
			Name:   "main",
			Locals: []LocalRun{{200, I32}, {1, ExternRef}},
			Body: NewExpr(
				Instr{Op: OpLocalGet}, Instr{Op: OpBrIf},
				Instr{Op: OpLocalGet}, Instr{Op: OpIf}, Instr{Op: OpDataDrop}, Instr{Op: OpEnd}),
			Hints: []BranchHint{{2, false}, {6, true}},
		}},
		Tables:   []Table{{Elem: FuncRef, Limits: Limits{Min: 1}, Imported: true}, {Elem: ExternRef, Limits: Limits{Min: 1, Max: 300, HasMax: true}}},
		Memories: []Memory{{Limits: Limits{Min: 1, Max: MaxPages, HasMax: true}}},
		Globals: []Global{
			{Type: I32, Imported: true},
			{Type: I32, Mutable: true, Init: NewExpr(Instr{Op: OpGlobalGet}, Instr{Op: OpI32Const, Bits: 1}, Instr{Op: OpI32Add})},
		},
		Exports: []Export{{"main", KindFunc, 1}, {"memory", KindMemory, 0}},
		Start:   1, HasStart: true,
		Elems: []Elem{
			{Type: FuncIndices, Offset: zero, Funcs: []uint32{1}},
			{Type: ExternRef, Table: 1, Offset: zero, Exprs: []Expr{NewExpr(Instr{Op: OpRefNull, Type: ExternRef})}},
			{Type: FuncRef, Mode: Passive, Exprs: []Expr{NewExpr(Instr{Op: OpRefFunc})}},
			{Type: FuncIndices, Mode: Declarative, Funcs: []uint32{0}},
		},
		Datas:   []Data{{Offset: zero, Bytes: []byte("hi")}, {Mode: Passive, Bytes: []byte{0}}},
		Customs: []Custom{{"note", []byte("kept")}},
	}
}
