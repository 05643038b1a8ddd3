package generate

import (
	"testing"

	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// opcodesIn loads the programs of many seeds, and returns the opcodes they use.
func opcodesIn(t *testing.T, seeds uint64, opts Options) map[wasm.Opcode]bool {
	used := map[wasm.Opcode]bool{}
	for seed := range seeds {
		m, err := text.Load("generated.wat", []byte(Program(seed, opts)), wasm.Supported)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, f := range m.Funcs {
			var in wasm.Instr
			for r := wasm.NewReader(f.Body); r.Next(&in); {
				used[in.Op] = true
			}
		}
	}
	return used
}

func TestProgramsAreValidAndUseEveryNumericInstruction(t *testing.T) {
	used := opcodesIn(t, 1500, Options{SIMD: true})
	for op := wasm.OpInvalid + 1; op < wasm.NumOpcodes; op++ {
		if info := op.Info(); info.Type != nil && info.Feature == wasm.V2 && len(info.Type.Params) > 0 && !used[op] {
			t.Errorf("no program uses %v", op)
		}
	}
}

func TestSIMDCanBeLeftOut(t *testing.T) {
	for op := range opcodesIn(t, 200, Options{Command: true, Features: Extensions}) {
		if op.Info().Prefix == wasm.PrefixVector {
			t.Errorf("a program uses %v", op)
		}
	}
}

func TestProgramsUseAnExtensionAndOnlyThoseOffered(t *testing.T) {
	const base = wasm.ExtendedConst | wasm.Annotations
	offers := []wasm.Features{Extensions}
	for feature := wasm.Features(1); feature <= Extensions; feature <<= 1 {
		if Extensions.Has(feature) {
			offers = append(offers, feature)
		}
	}
	for _, offered := range offers {
		buildsOn := map[wasm.Features]wasm.Features{wasm.GC: wasm.FunctionReferences, wasm.LegacyExceptions: wasm.Exceptions}
		allowed := offered | base | buildsOn[offered]
		for seed := range uint64(80) {
			source := []byte(Program(seed, Options{SIMD: true, Command: seed%4 == 0, Features: offered}))
			if _, err := text.Load("generated.wat", source, allowed); err != nil {
				t.Fatalf("%v, seed %d: %v", offered, seed, err)
			}
			if _, err := text.Load("generated.wat", source, base); err == nil {
				t.Errorf("%v, seed %d: the program needs no extension", offered, seed)
			}
		}
	}
}

func TestSeedDecidesProgram(t *testing.T) {
	for seed := range uint64(100) {
		opts := Options{SIMD: true, Features: Extensions * wasm.Features(seed%2)}
		first := Program(seed, opts)
		if Program(seed, opts) != first {
			t.Errorf("seed %d gave two programs", seed)
		}
		if Program(seed+1, opts) == first {
			t.Errorf("seeds %d and %d gave the same program", seed, seed+1)
		}
	}
}
