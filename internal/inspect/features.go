package inspect

import (
	"errors"
	"maps"
	"slices"

	"github.com/ingot-wasm/ingot/wasm"
)

// The extensions that WebAssembly 2.0 includes, and branch hints, under the
// names of their proposals.
const (
	branchHints    = "branch-hinting"
	bulkMemory     = "bulk-memory"
	multiValue     = "multi-value"
	mutableGlobals = "mutable-global"
	referenceTypes = "reference-types"
	saturation     = "nontrapping-float-to-int"
	signExtension  = "sign-extension"
	simd           = "simd"
)

// Proposals names the extensions to WebAssembly 2.0, which package wasm tracks.
var Proposals = map[wasm.Features]string{
	wasm.ExtendedConst:      "extended-const",
	wasm.TailCalls:          "tail-call",
	wasm.Exceptions:         "exception-handling",
	wasm.LegacyExceptions:   "legacy-exceptions",
	wasm.FunctionReferences: "function-references",
	wasm.GC:                 "gc",
	wasm.MultiMemory:        "multi-memory",
	wasm.Memory64:           "memory64",
	wasm.RelaxedSIMD:        "relaxed-simd",
	wasm.Threads:            "threads",
	wasm.WideArithmetic:     "wide-arithmetic",
}

// featureSet collects the extensions that a module uses.
type featureSet map[string]bool

// features lists what m uses, and apart from that what Ingot lacks. A body is
// read only as far as its first instruction of the second kind.
func features(m *wasm.Module) (used, unsupported []string) {
	set := featureSet{}
	set.addDeclarations(m)
	set.addSegments(m)
	var lacking wasm.Features
	later := m.Uses()
	var seen [wasm.NumOpcodes]bool
	var in wasm.Instr
	for i := range m.Funcs {
		f := &m.Funcs[i]
		if f.Imported {
			continue
		}
		set.addIf(len(f.Hints) > 0, branchHints)
		for _, run := range f.Locals {
			set.addTypes(run.Type)
		}
		r := wasm.NewReader(f.Body)
		for r.Next(&in) {
			seen[in.Op] = true
			set.addIf(in.Block.HasIndex, multiValue)
		}
		later |= r.Uses()
		if fault, ok := errors.AsType[*wasm.Error](r.Err()); ok {
			lacking |= fault.Feature
		}
	}
	for op, isUsed := range seen {
		if feature := featureOf(wasm.Opcode(op)); feature != "" {
			set.addIf(isUsed, feature)
		}
	}
	for feature, name := range Proposals {
		set.addIf(later.Has(feature), name)
	}
	unsupported = []string{}
	for bit := wasm.Features(1); bit != 0; bit <<= 1 {
		if lacking.Has(bit) {
			unsupported = append(unsupported, bit.String())
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(set))...), unsupported
}

func featureOf(op wasm.Opcode) string {
	switch op {
	case wasm.OpI32Extend8S, wasm.OpI32Extend16S, wasm.OpI64Extend8S, wasm.OpI64Extend16S, wasm.OpI64Extend32S:
		return signExtension
	case wasm.OpSelectT, wasm.OpRefNull, wasm.OpRefIsNull, wasm.OpRefFunc,
		wasm.OpTableGet, wasm.OpTableSet, wasm.OpTableSize, wasm.OpTableGrow, wasm.OpTableFill:
		return referenceTypes
	case wasm.OpMemoryInit, wasm.OpDataDrop, wasm.OpMemoryCopy, wasm.OpMemoryFill, wasm.OpTableInit, wasm.OpElemDrop, wasm.OpTableCopy:
		return bulkMemory
	}
	if op.Info().Feature == wasm.WideArithmetic { // it shares a prefix with the conversions
		return ""
	}
	return map[byte]string{wasm.PrefixMisc: saturation, wasm.PrefixVector: simd}[op.Info().Prefix]
}

func (s featureSet) addIf(used bool, feature string) {
	if used {
		s[feature] = true
	}
}

func (s featureSet) addTypes(types ...wasm.ValType) {
	for _, t := range types {
		s.addIf(t == wasm.V128, simd)
		s.addIf(t.IsRef(), referenceTypes)
	}
}

func (s featureSet) addDeclarations(m *wasm.Module) {
	for _, t := range m.Types {
		s.addTypes(t.Params...)
		s.addTypes(t.Results...)
		s.addIf(len(t.Results) > 1, multiValue)
		for _, field := range t.Fields {
			s.addTypes(field.Type)
		}
	}
	for i, table := range m.Tables {
		s.addIf(i > 0 || table.Elem != wasm.FuncRef, referenceTypes)
	}
	for _, global := range m.Globals {
		s.addTypes(global.Type)
		s.addIf(global.Imported && global.Mutable, mutableGlobals)
	}
	for _, export := range m.Exports {
		s.addIf(export.Kind == wasm.KindGlobal && m.Globals[export.Index].Mutable, mutableGlobals)
	}
}

func (s featureSet) addSegments(m *wasm.Module) {
	for _, elem := range m.Elems {
		s.addIf(elem.Mode == wasm.Passive, bulkMemory)
		s.addIf(elem.Mode == wasm.Declarative, referenceTypes)
	}
	for _, data := range m.Datas {
		s.addIf(data.Mode == wasm.Passive, bulkMemory)
	}
}
