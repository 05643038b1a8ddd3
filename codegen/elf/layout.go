package elf

import (
	"fmt"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// layout says where an object's symbols go, in memory and in the file.
type layout struct {
	machine  *machine
	symbols  []*obj.Symbol
	index    map[string]int // into symbols, by name
	address  []uint64       // of each symbol
	sections [sectionCount]extent
	groupOf  map[string]int // of each function, if calls may need veneers
}

// extent is the place of one section.
type extent struct {
	address, offset, size uint64
	align                 uint64 // the strictest of its symbols'
}

func (e extent) end() uint64 { return e.address + e.size }

// maxSymbolSize keeps sums of sizes far from wrapping.
const maxSymbolSize = 1 << 40

// newLayout indexes and checks the symbols of o. It places none of them.
func newLayout(o *obj.Object) (*layout, error) {
	m, err := lookupMachine(o.Machine)
	if err != nil {
		return nil, err
	}
	l := &layout{
		machine: m,
		symbols: o.Symbols,
		index:   make(map[string]int, len(o.Symbols)),
		address: make([]uint64, len(o.Symbols)),
	}
	for i := range l.sections {
		l.sections[i].align = m.minAlign
	}
	for i, s := range o.Symbols {
		if _, taken := l.index[s.Name]; taken {
			return nil, fmt.Errorf("symbol %q is defined twice", s.Name)
		}
		if err := m.check(s); err != nil {
			return nil, fmt.Errorf("symbol %q: %w", s.Name, err)
		}
		l.index[s.Name] = i
		e := &l.sections[s.Section]
		e.align = max(e.align, uint64(s.Align))
	}
	return l, nil
}

func (m *machine) check(s *obj.Symbol) error {
	switch {
	case s.Section >= sectionCount:
		return fmt.Errorf("unknown section %d", s.Section)
	case s.Align&(s.Align-1) != 0:
		return fmt.Errorf("alignment is %d, want a power of two", s.Align)
	case s.Section == obj.Zero && len(s.Bytes) > 0:
		return fmt.Errorf("%d bytes of contents in the zero section, want none", len(s.Bytes))
	case sizeOf(s) > maxSymbolSize:
		return fmt.Errorf("size is %d bytes, want at most %d", sizeOf(s), uint64(maxSymbolSize))
	}
	for _, r := range s.Relocs {
		if _, ok := m.relocs[r.Kind]; !ok {
			return fmt.Errorf("reference to %q has unknown kind %d", r.Target, r.Kind)
		}
		if end := uint64(r.Offset) + fieldSize(r.Kind); end > uint64(len(s.Bytes)) {
			return fmt.Errorf("reference to %q ends at byte %d of %d", r.Target, end, len(s.Bytes))
		}
	}
	return nil
}

func sizeOf(s *obj.Symbol) uint64 {
	if s.Section == obj.Zero {
		return s.Size
	}
	return uint64(len(s.Bytes))
}

func fieldSize(k obj.RelocKind) uint64 {
	if k == obj.Abs64 {
		return 8
	}
	return 4
}

// place lays out the symbols of one section in order, from an address that
// corresponds to the given file offset.
func (l *layout) place(section obj.Section, address, offset uint64) extent {
	next := address
	for i, s := range l.symbols {
		if s.Section == section {
			l.address[i] = alignUp(next, max(uint64(s.Align), l.machine.minAlign))
			next = l.address[i] + sizeOf(s)
		}
	}
	e := &l.sections[section]
	e.address, e.offset, e.size = address, offset, next-address
	return *e
}

// contents returns the part of the file that holds symbol i.
func (l *layout) contents(file []byte, i int) []byte {
	s := l.symbols[i]
	e := l.sections[s.Section]
	return file[e.offset+l.address[i]-e.address:][:len(s.Bytes)]
}

// copyContents writes every symbol's bytes, and traps between the functions.
func (l *layout) copyContents(file []byte) {
	text := l.sections[obj.Text]
	filled := text.address
	for i, s := range l.symbols {
		if s.Section == obj.Zero {
			continue
		}
		copy(l.contents(file, i), s.Bytes)
		if s.Section == obj.Text {
			for ; filled < l.address[i]; filled++ {
				file[text.offset+filled-text.address] = l.machine.trap
			}
			filled += uint64(len(s.Bytes))
		}
	}
}

func alignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }
