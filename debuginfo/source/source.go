// Package source reads the DWARF of a module: which line each of its instructions
// came from, and which functions its producer had inlined there.
//
// It is a compiler internal, not an offered API: it may change in any release.
package source

import (
	"cmp"
	"debug/dwarf"
	"slices"
	"sort"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/ingot-wasm/ingot/wasm"
)

// File is a source file. Its names come from the module, and may be any text.
type File struct {
	Path string
	// Short leaves out the directory that the producer ran in.
	Short string
}

// Location is a line of a file. Without a file, Line is an offset in the module.
type Location struct {
	File *File
	Line uint32
}

// Scope is a function of the source, or one inlined copy of it.
type Scope struct {
	Name, Mangled string // either may be empty
	// Parent is the scope that this one was inlined into, at Call, or nil.
	Parent *Scope
	Call   Location
}

// Map answers questions about offsets in a module. It is safe for concurrent use.
type Map struct {
	lines  []run[Location]
	scopes []run[*Scope]
}

// run gives a value to the offsets from its own up to that of the next.
type run[T any] struct {
	offset uint32
	value  T
}

func lookup[T any](runs []run[T], offset uint32) (value T) {
	if i := sort.Search(len(runs), func(i int) bool { return runs[i].offset > offset }); i > 0 {
		value = runs[i-1].value
	}
	return value
}

// Line returns where an instruction came from. Its File is nil if the module does
// not say, and its Line 0 if it says that no one line is responsible.
func (m *Map) Line(offset uint32) Location { return lookup(m.lines, offset) }

// Scope returns the innermost function that an instruction belongs to, or nil.
func (m *Map) Scope(offset uint32) *Scope { return lookup(m.scopes, offset) }

// workPerByte bounds the work of reading. Tables may share their parts, so a few
// damaged bytes could otherwise stand for any amount.
const workPerByte = 256

// Read returns what a module's DWARF says, or nil if it has none that is of use.
// Damage makes no module invalid, so a unit is simply read as far as it goes.
func Read(m *wasm.Module, workers int) *Map {
	r := &reader{sections: map[string][]byte{}, codeStart: uint64(m.CodeOffset())}
	for _, custom := range m.Customs {
		r.sections[custom.Name] = custom.Bytes
	}
	if len(r.sections[".debug_line"]) == 0 || len(m.Funcs) == 0 {
		return nil
	}
	last := m.Funcs[len(m.Funcs)-1].Body
	r.codeEnd = uint64(last.Offset) + uint64(len(last.Code))
	for _, contents := range r.sections {
		r.budget.Add(workPerByte * int64(len(contents)))
	}

	var units []*unit
	survive(func() { units = r.findUnits() })
	var group errgroup.Group
	group.SetLimit(workers)
	for _, u := range units {
		group.Go(func() error {
			survive(u.readLines)
			survive(u.readScopes)
			return nil
		})
	}
	// What was read before the budget ran out depends on timing, so none of it stays.
	if group.Wait() != nil || r.budget.Load() < 0 {
		return nil
	}
	return merge(units)
}

// survive runs code that uses debug/dwarf, which does not promise to reject every
// bad input without a panic.
func survive(read func()) {
	defer func() { _ = recover() }()
	read()
}

// reader is what the units of one module share.
type reader struct {
	sections           map[string][]byte
	data               *dwarf.Data
	codeStart, codeEnd uint64
	budget             atomic.Int64
}

// spend counts work, in bytes, and reports whether reading may go on.
func (r *reader) spend(work int) bool { return r.budget.Add(-int64(work)) >= 0 }

// offset converts an address. Linkers give code that they dropped the address 0,
// or one near 2³², and no code is at either.
func (r *reader) offset(address uint64) (offset uint32, ok bool) {
	return uint32(r.codeStart + address), address != 0 && address < r.codeEnd && r.codeStart+address <= r.codeEnd
}

func (r *reader) findUnits() (units []*unit) {
	s := r.sections
	data, err := dwarf.New(s[".debug_abbrev"], nil, nil, s[".debug_info"], s[".debug_line"], nil, s[".debug_ranges"], s[".debug_str"])
	if err != nil {
		return nil
	}
	r.data = data
	for _, name := range []string{".debug_addr", ".debug_line_str", ".debug_str_offsets", ".debug_rnglists"} {
		if data.AddSection(name, s[name]) != nil {
			return nil
		}
	}
	for entries := data.Reader(); ; entries.SkipChildren() {
		entry, err := entries.Next()
		if entry == nil || err != nil || !r.spend(entrySize(entry)) {
			return units
		}
		if entry.Tag == dwarf.TagCompileUnit {
			units = append(units, &unit{reader: r, entry: entry})
		}
	}
}

// unit is one compilation unit.
type unit struct {
	*reader
	entry *dwarf.Entry
	files []*File // by their numbers in the line table

	sequences [][]run[Location] // each ends with a run that has no location
	extents   []extent
}

func merge(units []*unit) *Map {
	var sequences [][]run[Location]
	var extents []extent
	for _, u := range units {
		sequences, extents = append(sequences, u.sequences...), append(extents, u.extents...)
	}
	slices.SortStableFunc(sequences, func(a, b []run[Location]) int { return cmp.Compare(a[0].offset, b[0].offset) })
	m := &Map{scopes: flatten(extents)}
	for _, sequence := range sequences {
		if n := len(m.lines); n == 0 || m.lines[n-1].offset <= sequence[0].offset {
			m.lines = append(m.lines, sequence...)
		}
	}
	if m.lines == nil {
		return nil
	}
	return m
}
