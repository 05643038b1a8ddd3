package wasm

import (
	"fmt"
	"slices"
	"testing"
)

// awkwardShapes build valid modules of a size in proportion to n, on which a
// careless validator takes quadratic time.
var awkwardShapes = map[string]func(n int) *Module{
	"equal recursion groups": func(n int) *Module {
		m := &Module{}
		for i := range 2 * n {
			next := RefType(HeapOf(uint32(i/n*n+(i+1)%n)), true)
			m.Types = append(m.Types, Type{Form: FormArray, Fields: []Field{{Type: next}}, Grouped: i%n > 0})
		}
		return m
	},
	"deep subtypes": func(n int) *Module {
		m := withCode(n, Instr{Op: OpRefNull, Type: RefType(HeapOf(1+MaxSubtypeDepth), true)}, Instr{Op: OpLocalSet})
		m.Funcs[0].Locals = []LocalRun{{1, RefType(HeapOf(1), true)}}
		for depth := range uint32(1 + MaxSubtypeDepth) {
			m.Types = append(m.Types, Type{Form: FormStruct, Open: true, HasSuper: depth > 0, Super: depth})
		}
		return m
	},
	"locals without defaults": func(n int) *Module {
		m, code := withBodies(""), []Instr{{Op: OpUnreachable}}
		for i := range uint32(n) {
			code = append(code, Instr{Op: OpLocalSet, Index: i}, Instr{Op: OpBlock}, Instr{Op: OpEnd})
		}
		m.Funcs[0] = Func{Locals: []LocalRun{{uint32(n), RefType(HeapAny, false)}}, Body: NewExpr(code...)}
		return m
	},
	"wide allocations in dead code": func(n int) *Module {
		m := withCode(n, Instr{Op: OpUnreachable}, Instr{Op: OpStructNew, Index: 1}, Instr{Op: OpDrop},
			Instr{Op: OpArrayNewFixed, Index: 2, Index2: uint32(n / 10)}, Instr{Op: OpDrop})
		fields := slices.Repeat([]Field{{Type: I32}}, n/10)
		m.Types = append(m.Types, Type{Form: FormStruct, Fields: fields}, Type{Form: FormArray, Fields: fields[:1]})
		return m
	},
	"catch clauses": func(n int) *Module {
		return withCode(10, Instr{Op: OpTryTable, Catches: slices.Repeat([]Catch{{Kind: CatchAll}}, n/10)}, Instr{Op: OpEnd})
	},
}

func withCode(times int, code ...Instr) *Module {
	m := withBodies("")
	m.Funcs[0].Body = NewExpr(slices.Repeat(code, times)...)
	return m
}

// BenchmarkShapes should report about the same throughput at both sizes.
func BenchmarkShapes(b *testing.B) {
	for name, build := range awkwardShapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				data := Encode(build(n))
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					mustLoad(b, data)
				}
			})
		}
	}
}
