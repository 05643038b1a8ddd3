package wasm

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
)

func repeated(section Section, entry string) func(n int) []byte {
	return func(n int) []byte {
		return binaryOf(string(appendU32([]byte{byte(section)}, uint32(n))) + strings.Repeat(entry, n))
	}
}

// limitCases build, for each limit, a module with n of the thing limited. Where
// valid is set the module is also tried at the limit, and must load.
var limitCases = []struct {
	what  string
	limit int
	valid bool
	build func(n int) []byte
}{
	{"types", MaxTypes, true, repeated(SectionType, "\x60\x00\x00")},
	{"imports", MaxImports, true, repeated(SectionImport, "\x00\x00\x03\x7f\x00")},
	{"exports", MaxExports, false, repeated(SectionExport, "\x00\x00\x00")},
	{"functions", MaxFuncs, false, repeated(SectionFunction, "\x00")},
	{"tables", MaxTables, true, repeated(SectionTable, "\x70\x00\x00")},
	{"tables", MaxTables, true, repeated(SectionImport, "\x00\x00\x01\x70\x00\x00")},
	{"memories", MaxMemories, true, repeated(SectionMemory, "\x00\x00")},
	{"memories", MaxMemories, true, repeated(SectionImport, "\x00\x00\x02\x00\x00")},
	{"tags", MaxTags, false, repeated(SectionTag, "\x00\x00")},
	{"types", MaxTypes, true, func(n int) []byte {
		return binaryOf(string(appendU32([]byte("\x01\x01\x4e"), uint32(n))) + strings.Repeat("\x5f\x01\x63\x00\x00", n))
	}},
	{"supertypes above a type", MaxSubtypeDepth, true, func(n int) []byte {
		m := &Module{Types: []Type{{Open: true}}}
		for super := range uint32(n) {
			m.Types = append(m.Types, Type{Open: true, HasSuper: true, Super: super})
		}
		return Encode(m)
	}},
	{"fields in a struct", MaxFields, true, func(n int) []byte {
		return Encode(&Module{Types: []Type{{Form: FormStruct, Fields: slices.Repeat([]Field{{Type: I8}}, n)}}})
	}},
	{"operands of array.new_fixed", MaxFixedElements, true, func(n int) []byte {
		m := withBodies("\x00" + string(AppendInstr(nil, &Instr{Op: OpArrayNewFixed, Index: 1, Index2: uint32(n)})) + "\x1a")
		m.Types = append(m.Types, Type{Form: FormArray, Fields: []Field{{Type: I32}}})
		return Encode(m)
	}},
	{"clauses in a try_table", MaxCatches, true, func(n int) []byte {
		return bodyBinary(string(AppendInstr(nil, &Instr{Op: OpTryTable, Catches: slices.Repeat([]Catch{{Kind: CatchAll}}, n)})) + "\x0b")
	}},
	{"globals", MaxGlobals, true, repeated(SectionGlobal, "\x7f\x00\x41\x00\x0b")},
	{"element segments", MaxSegments, true, repeated(SectionElem, "\x01\x00\x00")},
	{"data segments", MaxSegments, true, repeated(SectionData, "\x01\x00")},
	{"elements in a segment", MaxElements, false, func(n int) []byte {
		return binaryOf(string(appendSized([]byte("\x09\x01\x01\x00"), make([]byte, n))))
	}},
	{"custom sections", MaxCustoms, true, func(n int) []byte { return []byte(header + strings.Repeat("\x00\x01\x00", n)) }},
	{"parameters", MaxParams, true, func(n int) []byte {
		return Encode(&Module{Types: []Type{{FuncType: FuncType{Params: slices.Repeat([]ValType{I32}, n)}}}})
	}},
	{"results", MaxResults, true, func(n int) []byte {
		return Encode(&Module{Types: []Type{{FuncType: FuncType{Results: slices.Repeat([]ValType{I32}, n)}}}})
	}},
	{"bytes in a function", MaxBodySize, false, func(n int) []byte { return bodyBinary(strings.Repeat("\x01", n-2)) }},
	{"locals in a function", MaxLocals, true, func(n int) []byte {
		m := withBodies("")
		m.Funcs[0].Locals = []LocalRun{{uint32(n - 1), I32}, {1, F32}}
		return Encode(m)
	}},
	{"nested blocks", MaxNesting, true, func(n int) []byte {
		return bodyBinary(strings.Repeat("\x02\x40", n) + strings.Repeat("\x0b", n))
	}},
	{"values on the operand stack", MaxOperands, true, func(n int) []byte {
		return bodyBinary(strings.Repeat("\x41\x00", n) + "\x00")
	}},
	{"arguments and results of calls", MaxCallValues, true, func(n int) []byte {
		m := &Module{Types: []Type{{FuncType: FuncType{Params: slices.Repeat([]ValType{I32}, MaxParams)}}, {FuncType: FuncType{Params: []ValType{I32}}}}}
		code := "\x00" + strings.Repeat("\x10\x00", n/MaxParams) + strings.Repeat("\x10\x01", n%MaxParams) + "\x0b"
		m.Funcs = []Func{{Type: 0, Body: Expr{Code: []byte(code)}}, {Type: 1, Body: Expr{Code: []byte{0x0b}}}}
		return Encode(m)
	}},
}

func TestLimits(t *testing.T) {
	for _, c := range limitCases {
		t.Run(c.what, func(t *testing.T) {
			_ = mustRefuse(t, c.build(c.limit+1), TooLarge, fmt.Sprintf("%d %s exceed Ingot's limit of %d", c.limit+1, c.what, c.limit))
			if c.valid {
				mustLoad(t, c.build(c.limit))
			}
		})
	}
	_ = mustRefuse(t, make([]byte, MaxModuleSize+1), TooLarge, "bytes in a module")
}

func TestLimitsAreDocumented(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "limits.md"))
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.ToLower(strings.ReplaceAll(string(page), ",", ""))
	for _, c := range limitCases {
		if row := fmt.Sprintf("| %s | %d ", c.what, c.limit); !strings.Contains(rows, row) {
			t.Errorf("docs/limits.md lacks the row %q", row)
		}
	}
}

func TestCountsDoNotSizeAllocations(t *testing.T) {
	count := string(appendU32(nil, 900_000)) // within the limits, but not backed by bytes
	inputs := [][]byte{
		binaryOf("\x01\x01\x60" + count),
		binaryOf("\x09\x01\x01\x00" + count),
		binaryOf("\x09\x01\x05\x70" + count),
		binaryOf("\x0b\x01\x01" + count),
		binaryOf("\x01\x01\x60\x00\x00", "\x03\x01\x00", "\x0a\x01\x03"+count),
		bodyBinary("\x0e" + count),
		bodyBinary("\x1c" + count),
		bodyBinary("\x1f\x40" + count),
		binaryOf("\x01\x01\x4e" + count),
		binaryOf("\x01\x01\x5f" + count),
	}
	for _, section := range "\x00\x01\x02\x03\x04\x05\x06\x07\x09\x0a\x0b\x0c\x0d" {
		inputs = append(inputs, binaryOf(string(section)+count))
	}
	for _, data := range inputs {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_ = mustRefuse(t, data, Malformed, "")
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 64<<10 {
			t.Errorf("% x: %d bytes allocated", data, used)
		}
	}
}
