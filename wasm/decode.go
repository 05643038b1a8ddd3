package wasm

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// Magic is how a binary module starts.
const Magic = "\x00asm"

const (
	binaryVersion = 1
	headerSize    = 8
	// componentLayer is in the upper half of a component's version field.
	componentLayer = 1
)

// Load decodes and validates a binary module.
func Load(data []byte, features Features) (*Module, error) {
	m, err := Decode(data, features)
	if err != nil {
		return nil, err
	}
	if err := Validate(m, features); err != nil {
		return nil, err
	}
	return m, nil
}

// Decode reads a binary module, which goes on sharing data.
//
// It does not look inside function bodies: [Validate] reads those, once and in
// parallel, so a [Malformed] error can come from either.
func Decode(data []byte, features Features) (*Module, error) {
	if len(data) > MaxModuleSize {
		return nil, LimitError("bytes in a module", int64(len(data)), MaxModuleSize)
	}
	if err := checkHeader(data); err != nil {
		return nil, err
	}
	d := decoder{m: &Module{lacksDataCount: true}}
	d.data, d.pos, d.featureGate = data, headerSize, enabling(features)
	for d.left() > 0 {
		d.section()
	}
	if d.err == nil {
		d.checkCounts()
	}
	if d.err != nil {
		d.err.Place = d.place
		return nil, d.err
	}
	d.m.used = d.used
	d.applyNames()
	d.applyBranchHints()
	return d.m, nil
}

func checkHeader(data []byte) *Error {
	fail := func(offset uint32, format string, args ...any) *Error {
		return &Error{Kind: Malformed, Offset: offset, Message: fmt.Sprintf(format, args...)}
	}
	start := data[:min(len(data), len(Magic))]
	if !bytes.HasPrefix([]byte(Magic), start) {
		return fail(0, "magic header not detected: the input starts with %q, want %q", start, Magic)
	}
	if len(data) < headerSize {
		return fail(uint32(len(data)), "unexpected end: the input has %d bytes, and a module's header alone takes %d", len(data), headerSize)
	}
	switch version := binary.LittleEndian.Uint32(data[len(Magic):]); {
	case version>>16 == componentLayer:
		return fail(0, "this is a WebAssembly component, and Ingot compiles core modules: build for WASI preview 1 (wasm32-wasip1), not preview 2")
	case version != binaryVersion:
		return fail(uint32(len(Magic)), "unknown binary version %d, want %d", version, binaryVersion)
	}
	return nil
}

type decoder struct {
	Reader
	m     *Module
	place Place   // what is being read; it stays put after an error
	last  Section // the latest that was not custom

	importedFuncs int
	// bodyStarts holds the offset of each body's locals, where branch hints count from.
	bodyStarts []uint32
	dataCount  uint32
	// The sections that are read last, since they refer to all functions.
	names, branchHints []byte
}

// section reads one section, with the cursor narrowed to it.
func (d *decoder) section() {
	start := d.offset()
	id := Section(d.byte())
	d.place = Place{}
	if id >= numSections {
		d.malformed(start, "malformed section id %d", uint8(id))
		return
	}
	d.place = Place{InSection: true, Section: id}
	if id != SectionCustom {
		if sections[id].rank <= sections[d.last].rank {
			d.malformed(start, "unexpected content after last section: it is repeated or out of order, following the %s section", d.last)
		}
		d.last = id
	}
	size := d.u32()
	if d.err != nil {
		return
	}
	if uint64(size) > uint64(d.left()) {
		d.truncated(id, size)
		return
	}
	whole := d.data
	d.data = whole[:d.pos+int(size)]
	d.sectionContents(id)
	if d.left() > 0 {
		d.malformed(d.offset(), "section size mismatch: %d bytes follow its last entry", d.left())
	}
	if d.err == nil {
		d.data = whole
	}
}

// truncated reports a section that runs past the end of the input. It reads
// what there is, only to learn which entry was cut.
func (d *decoder) truncated(id Section, size uint32) {
	missing := uint64(size) - uint64(d.left())
	d.sectionContents(id)
	d.err = nil
	d.malformed(uint32(len(d.data)), "unexpected end: the module is truncated, and lacks %d of the %s section's %d bytes", missing, id, size)
}

func (d *decoder) sectionContents(id Section) {
	m := d.m
	switch id {
	case SectionCustom:
		d.custom()
	case SectionType:
		d.types()
	case SectionImport:
		entries(d, &m.Imports, "imports", MaxImports, d.importEntry)
		d.importedFuncs = len(m.Funcs)
	case SectionFunction:
		entries(d, &m.Funcs, "functions", MaxFuncs, func() Func { return Func{Type: d.u32()} })
	case SectionTable:
		entries(d, &m.Tables, "tables", MaxTables, d.table)
	case SectionMemory:
		entries(d, &m.Memories, "memories", MaxMemories, d.memory)
	case SectionTag:
		d.require(d.offset(), Exceptions, "a tag")
		entries(d, &m.Tags, "tags", MaxTags, func() Tag { return Tag{Type: d.tagType()} })
	case SectionGlobal:
		entries(d, &m.Globals, "globals", MaxGlobals, d.global)
	case SectionExport:
		entries(d, &m.Exports, "exports", MaxExports, d.export)
	case SectionStart:
		m.entryOffsets[id] = []uint32{d.offset()}
		m.Start, m.HasStart = d.u32(), true
	case SectionElem:
		entries(d, &m.Elems, "element segments", MaxSegments, d.elem)
	case SectionDataCount:
		d.dataCount, m.lacksDataCount = d.u32(), false
	case SectionCode:
		d.code()
	case SectionData:
		entries(d, &m.Datas, "data segments", MaxSegments, d.dataSegment)
	}
}

// entries appends the current section's entries to list.
func entries[T any](d *decoder, list *[]T, what string, limit int, read func() T) {
	section := d.place
	offsets := &d.m.entryOffsets[section.Section]
	n := d.count(what, len(*list), limit)
	*list = append(make([]T, 0, len(*list)+n), *list...)
	for ; n > 0 && d.err == nil; n-- {
		d.place = entryPlace(section.Section, len(*list))
		*offsets = append(*offsets, d.offset())
		*list = append(*list, read())
	}
	if d.err == nil {
		d.place = section
	}
}

// count reads the length of a vector that adds to already of what.
func (d *decoder) count(what string, already, limit int) int {
	start := d.offset()
	n := d.length()
	if already+n > limit {
		d.fail(start, LimitError(what, int64(already+n), int64(limit)))
		return 0
	}
	return n
}

// checkCounts finds the sections that another one promised but that never came.
func (d *decoder) checkCounts() {
	d.place = Place{}
	if declared := len(d.m.Funcs) - d.importedFuncs; declared != len(d.bodyStarts) {
		d.malformed(d.offset(), "function and code section have inconsistent lengths: %d functions, but the module ends without their code (is it truncated?)", declared)
	}
	if !d.m.lacksDataCount && uint64(d.dataCount) != uint64(len(d.m.Datas)) {
		d.malformed(d.offset(), "data count and data section have inconsistent lengths: %d and %d", d.dataCount, len(d.m.Datas))
	}
}
