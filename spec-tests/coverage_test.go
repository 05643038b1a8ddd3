package spectests

import (
	"errors"
	"slices"
	"testing"

	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/spec-tests/node"
	"github.com/ingot-wasm/ingot/spec-tests/node/nodetest"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// An event is an opcode that is reached or, counted from NumOpcodes, a kind of clause that catches.
const numEvents = int(wasm.NumOpcodes) + int(wasm.CatchAllRef) + 1

// traceEvents adds an exported memory, in which an event sets the byte of its number.
func traceEvents(m *wasm.Module) {
	memory := uint32(len(m.Memories))
	m.Memories = append(m.Memories, wasm.Memory{Limits: wasm.Limits{Min: 1}})
	m.Exports = append(m.Exports, wasm.Export{Name: "events", Kind: wasm.KindMemory, Index: memory})
	for i, f := range m.Funcs {
		var code []byte
		mark := func(event int) {
			for _, in := range []wasm.Instr{{Op: wasm.OpI32Const, Bits: uint64(event)}, {Op: wasm.OpI32Const, Bits: 1}, {Op: wasm.OpI32Store8, Index: memory}} {
				code = wasm.AppendInstr(code, &in)
			}
		}
		entrances := [][]int{nil} // for each open label, the events that lead to it
		enter := func(depth uint32, event int) {
			label := &entrances[len(entrances)-1-int(depth)]
			*label = append(*label, event)
		}
		var in wasm.Instr
		var previous wasm.Opcode
		for r := wasm.NewReader(f.Body); r.Next(&in); previous = in.Op {
			info, opensHandler := in.Op.Info(), in.Op == wasm.OpCatch || in.Op == wasm.OpCatchAll
			if info.Feature != wasm.V2 && !opensHandler {
				mark(int(in.Op))
			}
			if code = wasm.AppendInstr(code, &in); opensHandler {
				mark(int(in.Op))
			}
			switch {
			case in.Op == wasm.OpEnd || in.Op == wasm.OpDelegate:
				ways := entrances[len(entrances)-1]
				if entrances = entrances[:len(entrances)-1]; len(ways) == 1 && ways[0] >= int(wasm.NumOpcodes) && previous == wasm.OpBr {
					mark(ways[0])
				}
			case info.Imm == wasm.ImmLabel || info.Imm == wasm.ImmBrOnCast:
				enter(in.Index, int(in.Op))
			case in.Op == wasm.OpTryTable:
				for _, clause := range in.Catches {
					enter(clause.Label, int(wasm.NumOpcodes)+int(clause.Kind))
				}
				fallthrough
			case info.Imm == wasm.ImmBlock:
				entrances = append(entrances, nil)
			}
		}
		m.Funcs[i].Body, m.Funcs[i].Hints = wasm.Expr{Code: code}, nil
	}
}

func eventsOf(t *testing.T, pool *node.Pool, seed uint64) []byte {
	source := generate.Program(seed, generate.Options{SIMD: true, Features: generate.Extensions})
	m, err := text.Load("generated.wat", []byte(source), wasm.Supported)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	traceEvents(m)
	library, err := pool.Load(t.Context(), m)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	defer library.Close()
	if err := library.Instantiate(t.Context()); err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	for _, call := range compare.SeededCalls(m, seed, compare.Rounds) {
		export := slices.IndexFunc(m.Exports, func(e wasm.Export) bool { return e.Name == call.Name })
		_, err := library.Call(t.Context(), export, call.Args)
		if _, trapped := errors.AsType[node.Trap](err); err != nil && !trapped {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	events, err := library.Read(t.Context(), len(m.Exports)-1, 0, make([]byte, numEvents))
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	return events
}

func TestGeneratedProgramsRunEveryNewInstruction(t *testing.T) {
	const programs, enough = 1000, 10
	pool := nodetest.Pool(t)
	var counts [numEvents]int
	for seed := range uint64(programs) {
		for event, happened := range eventsOf(t, pool, seed) {
			counts[event] += int(happened)
		}
	}
	for event, count := range counts {
		var name string
		switch op := wasm.Opcode(event); {
		case op >= wasm.NumOpcodes:
			name = "the clause " + wasm.CatchKind(op-wasm.NumOpcodes).String()
		case op.Info().Feature&generate.Extensions != 0:
			name = op.String()
		default:
			continue
		}
		if t.Logf("%4d %s", count, name); count < enough {
			t.Errorf("%s ran in %d of %d programs, want at least %d", name, count, programs, enough)
		}
	}
}
