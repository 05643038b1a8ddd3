package generate

import "github.com/ingot-wasm/ingot/wasm"

// Extensions are the features beyond WebAssembly 2.0 that a program can be asked to use.
const Extensions = wasm.TailCalls | anyExceptions | wasm.FunctionReferences | wasm.GC | wasm.MultiMemory |
	wasm.Memory64 | wasm.RelaxedSIMD | wasm.Threads | wasm.WideArithmetic

const (
	anyExceptions = wasm.Exceptions | wasm.LegacyExceptions
	anyMemories   = wasm.Memory64 | wasm.MultiMemory
	// anyReferences are the features that give variables a reference type.
	anyReferences = wasm.Exceptions | wasm.FunctionReferences | wasm.GC
)

// chooseFeatures draws nothing for a 2.0 program. Nor does any other code for a
// feature that is off, so such a program does not depend on the extensions.
func (g *generator) chooseFeatures(opts Options) {
	offered := opts.Features & Extensions
	if !opts.SIMD {
		offered &^= wasm.RelaxedSIMD
	}
	for offered != 0 && g.features == 0 {
		share := pick(g, 15, 35, 35, 60)
		for feature := wasm.Features(1); feature <= offered; feature <<= 1 {
			if offered.Has(feature) && (g.chance(share) || feature == wasm.GC && g.chance(25)) {
				g.features |= feature
			}
		}
	}
	if g.has(wasm.GC) {
		g.features |= wasm.FunctionReferences
		g.converts = g.chance(35)
	}
}

func (g *generator) has(feature wasm.Features) bool { return g.features.Has(feature) }

// allows says whether the program has one of the features, or none is asked for.
func (g *generator) allows(features wasm.Features) bool {
	return features == wasm.V2 || g.features&features != 0
}

// showcase writes a statement for each of the program's features that no declaration shows.
func (f *function) showcase() []string {
	var code []string
	size := f.size
	for _, kind := range []statementKind{
		{write: (*function).tryStatement, needs: anyExceptions},
		{write: (*function).oldToYoung, needs: wasm.GC},
		{write: (*function).atomicStatement, needs: wasm.Threads},
		{write: (*function).relaxedStatement, needs: wasm.RelaxedSIMD},
		{write: (*function).wideStatement, needs: wasm.WideArithmetic},
	} {
		if f.allows(kind.needs) {
			f.size = 6
			code = append(code, f.guarded(func() string { return kind.write(f) }))
		}
	}
	f.size = size
	return code
}
