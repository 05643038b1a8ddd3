package wasm

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// Validate checks m against the specification's rules, on all cores. Of several
// faults it always reports the same one.
func Validate(m *Module, features Features) error {
	v := &moduleValidator{m: m, features: features, referable: make([]bool, len(m.Funcs))}
	err := v.declarations()
	if err == nil {
		err = v.bodies()
	}
	if err == nil {
		return nil
	}
	if err.Kind == Invalid {
		if malformed := firstMalformedBody(m); malformed != nil {
			return malformed
		}
	}
	return err
}

// moduleValidator is what all of a module's expressions are checked against.
type moduleValidator struct {
	m        *Module
	features Features
	// referable marks the functions that a body may name in ref.func: those
	// that the module mentions outside its code.
	referable []bool
}

func invalid(format string, args ...any) *Error {
	return &Error{Kind: Invalid, Message: fmt.Sprintf(format, args...)}
}

// unknown returns an error unless index is below count.
func unknown(what string, index uint32, count int) *Error {
	if uint64(index) < uint64(count) {
		return nil
	}
	return invalid("unknown %s %d: the module has %d", what, index, count)
}

// declarations checks everything but the function bodies.
func (v *moduleValidator) declarations() *Error {
	m := v.m
	constants := &exprValidator{moduleValidator: v}
	exported := make(map[string]bool, len(m.Exports))
	starts := 0
	if m.HasStart {
		starts = 1
	}
	for _, step := range []struct {
		section Section
		count   int
		check   func(i int) *Error
	}{
		{SectionFunction, len(m.Funcs), func(i int) *Error { return unknown("type", m.Funcs[i].Type, len(m.Types)) }},
		{SectionTable, len(m.Tables), func(i int) *Error { return checkLimits(m.Tables[i].Limits) }},
		{SectionMemory, len(m.Memories), v.memory},
		{SectionGlobal, len(m.Globals), constants.global},
		{SectionExport, len(m.Exports), func(i int) *Error { return v.export(m.Exports[i], exported) }},
		{SectionStart, starts, func(int) *Error { return v.start() }},
		{SectionElem, len(m.Elems), constants.elem},
		{SectionData, len(m.Datas), constants.dataSegment},
	} {
		for i := range step.count {
			if err := step.check(i); err != nil {
				err.Place = entryPlace(step.section, i)
				err.Place.InEntry = step.section != SectionStart
				if offsets := m.entryOffsets[step.section]; err.Offset == 0 && i < len(offsets) {
					err.Offset = offsets[i]
				}
				return err
			}
		}
	}
	return nil
}

func checkLimits(limits Limits) *Error {
	if limits.HasMax && limits.Min > limits.Max {
		return invalid("size minimum must not be greater than maximum: %d and %d", limits.Min, limits.Max)
	}
	return nil
}

func (v *moduleValidator) memory(i int) *Error {
	if i > 0 {
		return FeatureError(Invalid, MultiMemory, "a second memory")
	}
	limits := v.m.Memories[i].Limits
	if pages := max(limits.Min, limits.Max); pages > MaxPages {
		return invalid("memory size must be at most %d pages (4GiB), found %d", MaxPages, pages)
	}
	return checkLimits(limits)
}

func (v *moduleValidator) export(e Export, seen map[string]bool) *Error {
	if seen[e.Name] {
		return invalid("duplicate export name %s", quote(e.Name))
	}
	seen[e.Name] = true
	switch e.Kind {
	case KindFunc:
		return v.mention(e.Index)
	case KindTable:
		return unknown("table", e.Index, len(v.m.Tables))
	case KindMemory:
		return unknown("memory", e.Index, len(v.m.Memories))
	default:
		return unknown("global", e.Index, len(v.m.Globals))
	}
}

// mention checks and records a reference to a function from outside the code.
func (v *moduleValidator) mention(function uint32) *Error {
	if err := unknown("function", function, len(v.m.Funcs)); err != nil {
		return err
	}
	v.referable[function] = true
	return nil
}

func (v *moduleValidator) start() *Error {
	if err := unknown("function", v.m.Start, len(v.m.Funcs)); err != nil {
		return err
	}
	if t := v.m.FuncType(v.m.Start); !t.Equal(FuncType{}) {
		return invalid("start function %d has the type %s, want () -> ()", v.m.Start, t)
	}
	return nil
}

// bodies checks the functions and returns the fault of the first that has one.
func (v *moduleValidator) bodies() *Error {
	// Below this much code a worker costs more to start than it saves.
	const bytesPerWorker = 64 << 10
	// Workers claim functions in batches, so that tiny ones do not contend.
	const batch = 16

	funcs, size := v.m.Funcs, 0
	for i := range funcs {
		size += len(funcs[i].Body.Code)
	}
	faults := make([]*Error, min(runtime.GOMAXPROCS(0), 1+size/bytesPerWorker))
	var claimed atomic.Int64
	var failed atomic.Bool
	// Batches are claimed in order and a claimed one is always checked, so every
	// function before a faulty one gets checked too.
	work := func() *Error {
		checker := &exprValidator{moduleValidator: v}
		for !failed.Load() {
			first := int(claimed.Add(batch) - batch)
			if first >= len(funcs) {
				break
			}
			for i := first; i < min(first+batch, len(funcs)); i++ {
				if err := checker.function(&funcs[i]); err != nil {
					failed.Store(true)
					err.Place = v.m.codePlace(i)
					return err
				}
			}
		}
		return nil
	}
	var workers sync.WaitGroup
	for w := 1; w < len(faults); w++ {
		workers.Go(func() { faults[w] = work() })
	}
	first := work()
	workers.Wait()
	for _, err := range faults {
		if err != nil && (first == nil || err.Place.Index < first.Place.Index) {
			first = err
		}
	}
	return first
}
