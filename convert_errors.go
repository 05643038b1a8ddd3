package ingot

import (
	"cmp"
	"errors"

	"github.com/ingot-wasm/ingot/codegen/elf"
	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// publicError turns an error of the compiler's into this package's, so that no
// internal type becomes part of the API. Its message starts with name, if any.
func publicError(name string, err error) error {
	if fault, ok := errors.AsType[*wasm.Error](err); ok {
		public := &ModuleError{Problem: problemOf(fault), Offset: int64(fault.Offset), message: err.Error()}
		if place, ok := errors.AsType[*text.Error](err); ok {
			public.Offset, public.Line, public.Column = 0, place.Line, place.Column
		}
		return public
	}
	if _, ok := errors.AsType[*compile.ConfigError](err); ok {
		return &OptionError{err.Error()}
	}
	if name != "" {
		name += ": "
	}
	if bug, ok := errors.AsType[*compile.InternalError](err); ok {
		return &InternalError{Func: bug.Func, Pass: bug.Pass, Stack: bug.Stack, message: name + bug.Error()}
	}
	if size, ok := errors.AsType[*elf.SizeError](err); ok {
		return &ModuleError{Problem: TooLarge, message: name + size.Error()}
	}

	// A library usually has more than one of these faults.
	var faults []error
	if entry, ok := errors.AsType[*compile.EntryError](err); ok {
		faults = append(faults, &EntryError{name + entry.Error()})
	}
	if threads, ok := errors.AsType[*compile.ThreadsError](err); ok {
		faults = append(faults, &EntryError{name + threads.Error()})
	}
	if unresolved, ok := errors.AsType[*compile.ImportError](err); ok {
		public := &ImportError{message: name + unresolved.Error()}
		for _, imp := range unresolved.Imports {
			public.Imports = append(public.Imports, Import{Module: imp.Module, Name: imp.Name, Type: imp.Type})
		}
		faults = append(faults, public)
	}
	return cmp.Or(errors.Join(faults...), err)
}

func problemOf(fault *wasm.Error) Problem {
	switch {
	case fault.Feature != 0:
		return Unsupported
	case fault.Kind == wasm.TooLarge:
		return TooLarge
	case fault.Kind == wasm.Invalid:
		return Invalid
	}
	return Malformed
}
