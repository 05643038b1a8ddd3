package text

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ingot-wasm/ingot/wasm"
)

// Load reads and validates a module in the binary or the text format; its
// content says which. Errors start with name and wrap a [*wasm.Error].
func Load(name string, data []byte, features wasm.Features) (*wasm.Module, error) {
	if IsBinary(data) {
		m, err := wasm.Load(data, features)
		return m, inFile(name, err)
	}
	src, err := readSource(name, data)
	if err != nil {
		return nil, err
	}
	if err := checkLooksLikeModule(src); err != nil {
		return nil, err
	}
	return loadText(src, features)
}

// IsBinary reports whether data starts as the binary format does, if only with
// a part of its magic number.
func IsBinary(data []byte) bool {
	return len(data) > 0 && bytes.HasPrefix([]byte(wasm.Magic), data[:min(len(data), len(wasm.Magic))])
}

func inFile(name string, err error) error {
	if err == nil || name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func readSource(name string, data []byte) (*source, error) {
	if len(data) > wasm.MaxModuleSize {
		return nil, inFile(name, wasm.LimitError("bytes of text", int64(len(data)), wasm.MaxModuleSize))
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, inFile(name, malformed("%v", err))
	}
	return newSource(name, string(data)), nil
}

// checkLooksLikeModule turns away files of another kind, which a syntax error
// would describe badly, and empty ones, which the grammar takes for a module.
func checkLooksLikeModule(src *source) error {
	if start := strings.TrimLeft(src.text, " \t\r\n"); start != "" && start[0] != '(' && start[0] != ';' {
		return inFile(src.name, malformed(`not a WebAssembly module: it starts with %q, want %q or, in UTF-8 text, "("`, start[:min(len(start), 16)], wasm.Magic))
	}
	var first token
	if err := catch(func() { first = newTokens(src, wasm.Supported).tok }); err != nil {
		return err
	}
	if first.kind == tokenEOF {
		return inFile(src.name, malformed("not a WebAssembly module: it is empty"))
	}
	return nil
}

func loadText(src *source, features wasm.Features) (*wasm.Module, error) {
	p, err := parseModule(src, features, noFunction)
	if err != nil {
		return nil, err
	}
	m, err := wasm.Decode(wasm.Encode(p.m), features)
	if err == nil {
		err = wasm.Validate(m, features)
	}
	var fault *wasm.Error
	if !errors.As(err, &fault) {
		return m, err
	}
	return nil, src.errorAt(p.locate(fault, m), fault)
}

// locate finds the text that a fault in its translation came from. The decoded
// module is nil if the fault kept it from being decoded.
func (p *parser) locate(fault *wasm.Error, decoded *wasm.Module) int {
	place := fault.Place
	if place.Section == wasm.SectionCode && place.InEntry {
		if decoded != nil {
			// Only now is it worth recording where one function's instructions are.
			if traced, err := parseModule(p.src, p.features, int(place.Index)); err == nil {
				return traced.origin(fault.Offset - decoded.Funcs[place.Index].Body.Offset)
			}
		}
		place.Section = wasm.SectionFunction
	}
	if starts := p.entryStarts[place.Section]; int(place.Index) < len(starts) {
		return starts[place.Index]
	}
	return p.src.start
}
