package dwarf

import (
	"debug/dwarf"
	"slices"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/debuginfo"
)

// Unit is the compilation unit of one function. It refers to no other, so units
// can be made in parallel, and dropped along with their code.
type Unit struct {
	parts [unitSections]writer
}

// The kinds of entry. A function's name is in an abstract entry, within its
// namespaces, and each copy of its code refers to that.
const (
	unitEntry = iota + 1
	namespaceEntry
	abstractEntry
	mangledEntry // an abstractEntry with a mangled name as well
	functionEntry
	inlinedEntry
)

// Forms of attribute.
const (
	formAddress   = 0x01
	formByte      = 0x0b
	formName      = 0x0e // strp
	formUnsigned  = 0x0f
	formReference = 0x13 // in 32 bits, from the start of the unit
	formOffset    = 0x17
	formPresent   = 0x19
	formPath      = 0x1f // line_strp
)

const (
	producer = "Ingot"
	// Debuggers demangle C++ and Rust alike for this language, and take C's names as they are.
	languageCPlusPlus = 0x04
	languageC         = 0x0c
)

func abbreviations() *obj.Symbol {
	type attribute struct {
		name dwarf.Attr
		form byte
	}
	var w writer
	code := byte(unitEntry)
	declare := func(tag dwarf.Tag, attributes ...attribute) {
		const hasChildren = 1
		w.u8(code, byte(tag), hasChildren)
		for _, a := range attributes {
			w.u8(byte(a.name), a.form)
		}
		w.u8(0, 0)
		code++
	}
	name, origin := attribute{dwarf.AttrName, formName}, attribute{dwarf.AttrAbstractOrigin, formReference}
	abstract := []attribute{name, {dwarf.AttrExternal, formPresent}, {dwarf.AttrInline, formByte}}
	start, size := attribute{dwarf.AttrLowpc, formAddress}, attribute{dwarf.AttrHighpc, formUnsigned}
	declare(dwarf.TagCompileUnit, start, size, attribute{dwarf.AttrProducer, formName}, attribute{dwarf.AttrLanguage, formByte},
		attribute{dwarf.AttrName, formPath}, attribute{dwarf.AttrStmtList, formOffset})
	declare(dwarf.TagNamespace, name)
	declare(dwarf.TagSubprogram, abstract...)
	declare(dwarf.TagSubprogram, append(abstract, attribute{dwarf.AttrLinkageName, formName})...)
	declare(dwarf.TagSubprogram, origin, start, size)
	declare(dwarf.TagInlinedSubroutine, origin, attribute{dwarf.AttrRanges, formOffset},
		attribute{dwarf.AttrCallFile, formUnsigned}, attribute{dwarf.AttrCallLine, formUnsigned})
	w.u8(0)
	return w.symbol(abbrevSection)
}

// unitWriter makes a Unit.
type unitWriter struct {
	*Unit
	code     *obj.Symbol
	fn       *debuginfo.Func
	files    fileTable
	abstract map[*debuginfo.Name]uint32 // where each name's entry is
	// By frame: the calls inlined into it, and its code together with theirs.
	children [][]int32
	spans    [][]span
}

type span struct{ start, end uint32 }

// NewUnit describes a function's code. It returns nil if no part of it has a source.
func NewUnit(code *obj.Symbol, fn *debuginfo.Func) *Unit {
	first := slices.IndexFunc(fn.Rows, func(row debuginfo.Row) bool { return row.File != nil })
	if first < 0 {
		return nil
	}
	w := &unitWriter{Unit: new(Unit), code: code, fn: fn, files: newFileTable(fn.Rows[first].File)}
	w.findSpans()
	w.writeInfo()
	w.writeLines()
	w.writeAddressRange()
	return w.Unit
}

func (w *unitWriter) findSpans() {
	frames, rows := w.fn.Frames, w.fn.Rows
	w.children, w.spans = make([][]int32, len(frames)), make([][]span, len(frames))
	for i, row := range rows {
		end := uint32(len(w.code.Bytes))
		if i+1 < len(rows) {
			end = rows[i+1].Offset
		}
		for frame := row.Frame; frame != 0 && row.Offset < end; frame = frames[frame].Parent {
			spans := w.spans[frame]
			if parent := frames[frame].Parent; spans == nil {
				w.children[parent] = append(w.children[parent], frame)
			}
			if last := len(spans) - 1; last >= 0 && spans[last].end == row.Offset {
				spans[last].end = end
			} else {
				w.spans[frame] = append(spans, span{row.Offset, end})
			}
		}
	}
}

func (w *unitWriter) writeInfo() {
	const fullUnit = 1
	info := &w.parts[infoSection]
	start := info.beginLength()
	info.u16(version)
	info.u8(fullUnit, addressSize)
	info.offsetIn(abbrevSection, 0)

	info.u8(unitEntry)
	w.writeExtent()
	info.text(nameSection, producer)
	if slices.ContainsFunc(w.fn.Frames, func(f debuginfo.Frame) bool { return f.Name.Mangled != "" }) {
		info.u8(languageCPlusPlus)
	} else {
		info.u8(languageC)
	}
	info.text(pathSection, w.files.paths[0])
	info.offsetIn(unitSectionNames[lineSection], 0)
	w.writeNames()
	w.writeFrame(0)
	info.u8(0)
	info.endLength(start)

	if lists := &w.parts[rangeListSection]; len(lists.bytes) > 0 {
		lists.endLength(4)
	}
}

func (w *unitWriter) writeExtent() {
	w.parts[infoSection].address(w.code.Name)
	w.parts[infoSection].uleb(uint32(len(w.code.Bytes)))
}

func (w *unitWriter) writeNames() {
	const inlined = 1
	info := &w.parts[infoSection]
	w.abstract = map[*debuginfo.Name]uint32{}
	for _, frame := range w.fn.Frames {
		name := frame.Name
		if w.abstract[name] != 0 {
			continue
		}
		for _, qualifier := range name.Qualifiers {
			info.u8(namespaceEntry)
			info.text(nameSection, qualifier)
		}
		w.abstract[name] = uint32(len(info.bytes))
		if name.Mangled == "" {
			info.u8(abstractEntry)
		} else {
			info.u8(mangledEntry)
		}
		info.text(nameSection, name.Plain)
		if info.u8(inlined); name.Mangled != "" {
			info.text(nameSection, name.Mangled)
		}
		for range 1 + len(name.Qualifiers) {
			info.u8(0)
		}
	}
}

func (w *unitWriter) writeFrame(index int32) {
	info, frame := &w.parts[infoSection], w.fn.Frames[index]
	if index == 0 {
		info.u8(functionEntry)
		info.u32(w.abstract[frame.Name])
		w.writeExtent()
	} else {
		info.u8(inlinedEntry)
		info.u32(w.abstract[frame.Name])
		info.offsetIn(unitSectionNames[rangeListSection], w.writeRangeList(w.spans[index]))
		file, line := w.files.encode(frame.Call)
		info.uleb(file)
		info.uleb(line)
	}
	for _, child := range w.children[index] {
		w.writeFrame(child)
	}
	info.u8(0)
}

// writeRangeList returns where it put spans, which count from the unit's start.
func (w *unitWriter) writeRangeList(spans []span) (offset int) {
	const endOfList, offsetPair = 0, 4
	lists := &w.parts[rangeListSection]
	if len(lists.bytes) == 0 {
		lists.beginLength()
		lists.u16(version)
		lists.u8(addressSize, 0) // and no segments
		lists.u32(0)             // and no index of lists
	}
	offset = len(lists.bytes)
	for _, s := range spans {
		lists.u8(offsetPair)
		lists.uleb(s.start)
		lists.uleb(s.end)
	}
	lists.u8(endOfList)
	return offset
}

// writeAddressRange adds the index by which elfutils, and so perf, finds a unit.
func (w *unitWriter) writeAddressRange() {
	const indexVersion = 2
	index := &w.parts[addressRangeSection]
	start := index.beginLength()
	index.u16(indexVersion)
	index.offsetIn(unitSectionNames[infoSection], 0)
	index.u8(addressSize, 0) // and no segments
	index.u32(0)             // to align the pairs
	index.address(w.code.Name)
	index.u64(uint64(len(w.code.Bytes)))
	index.u64(0)
	index.u64(0)
	index.endLength(start)
}
