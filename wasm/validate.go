package wasm

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// Validate checks m against the specification's rules, on all cores. Of several
// faults it always reports the same one. It records in m what
// [Module.Matches] and [Module.Uses] need.
func Validate(m *Module, features Features) error {
	v := &moduleValidator{m: m, features: enabling(features), referable: make([]bool, len(m.Funcs)), lacksDefault: make([]bool, len(m.Types))}
	err := v.declarations()
	if err == nil {
		err = v.bodies()
	}
	if err == nil {
		m.used |= v.features.used
		return nil
	}
	if err.Kind == Invalid {
		if malformed := firstMalformedBody(m, features); malformed != nil {
			return malformed
		}
	}
	return err
}

// moduleValidator is what all of a module's expressions are checked against.
type moduleValidator struct {
	m        *Module
	features featureGate
	// referable marks the functions that a body may name in ref.func: those
	// that the module mentions outside its code.
	referable []bool
	// lacksDefault marks the types with a field that has no default value.
	lacksDefault []bool
	has64        bool // some memory or table has 64-bit addresses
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
	defer func() { v.features.used |= constants.used }()
	types := &typeChecker{moduleValidator: v, depths: make([]uint8, len(m.Types))}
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
		{SectionType, len(m.Types), types.indices},
		{SectionType, len(m.Types), types.extension},
		{SectionFunction, len(m.Funcs), func(i int) *Error { return v.typeOfForm(m.Funcs[i].Type, FormFunc) }},
		// The constants of tables can read globals, so their types come first.
		{SectionGlobal, len(m.Globals), func(i int) *Error { return v.knownType(m.Globals[i].Type) }},
		{SectionTable, len(m.Tables), constants.table},
		{SectionMemory, len(m.Memories), v.memory},
		{SectionTag, len(m.Tags), v.tag},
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

func (v *moduleValidator) limits(limits Limits) *Error {
	v.has64 = v.has64 || limits.Is64
	if limits.HasMax && limits.Min > limits.Max {
		return invalid("size minimum must not be greater than maximum: %d and %d", limits.Min, limits.Max)
	}
	return nil
}

func (v *moduleValidator) memory(i int) *Error {
	if i > 0 && !v.features.allows(MultiMemory) {
		return FeatureError(Invalid, MultiMemory, "a second memory")
	}
	limits := v.m.Memories[i].Limits
	switch pages := max(limits.Min, limits.Max); {
	case !limits.Is64 && pages > MaxPages:
		return invalid("memory size must be at most %d pages (4GiB), found %d", MaxPages, pages)
	case pages > MaxPages64:
		return invalid("memory size must be at most %d pages (16EiB), found %d", uint64(MaxPages64), pages)
	case limits.Shared && !limits.HasMax:
		return invalid("shared memory must have maximum size")
	}
	return v.limits(limits)
}

func (v *moduleValidator) tag(i int) *Error {
	if err := v.typeOfForm(v.m.Tags[i].Type, FormFunc); err != nil {
		return err
	}
	if results := v.m.TagType(uint32(i)).Results; len(results) > 0 {
		return invalid("non-empty tag result type: found %s, want ()", operandList(results))
	}
	return nil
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
	case KindTag:
		return unknown("tag", e.Index, len(v.m.Tags))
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
	var used atomic.Uint32
	// Batches are claimed in order and a claimed one is always checked, so every
	// function before a faulty one gets checked too.
	work := func() *Error {
		checker := &exprValidator{moduleValidator: v}
		defer func() { used.Or(uint32(checker.used)) }()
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
	v.features.used |= Features(used.Load())
	for _, err := range faults {
		if err != nil && (first == nil || err.Place.Index < first.Place.Index) {
			first = err
		}
	}
	return first
}
