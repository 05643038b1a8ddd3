package fromwasm

import (
	"encoding/binary"
	"math"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
)

// startup describes the read-only data that instantiation works from. It keeps
// the code for that small, however many segments there are.
type startup struct {
	funcEntries  array // of abi.FuncEntry
	globalCells  array // of the bytes of the module's own globals
	elements     array // of instance offsets, as runtime.ElementsCreate takes them
	cellValues   array // of patches, for elements that are other instances' functions or values of own globals
	globalValues array // of patches, for elements that are values of imported globals

	computedGlobals, computedElements computation
	parts                             [][]computedCell // of both

	firstElement       []uint32 // by element segment: its place in elements
	elemRuns, dataRuns []run
	passiveData        []string // by data segment: the symbol of its bytes
}

// array is a symbol that holds count records.
type array struct {
	symbol string
	count  uint32
}

// run is a series of active segments to apply. A segment whose offset is known
// only when instantiating, or does not fit a record, is a run by itself.
type run struct {
	array
	target  uint32     // a table or a memory
	offset  *wasm.Expr // if it is not in the record
	dropped int        // how many kept segments are gone when it starts
}

// The records that generated loops read, as 32-bit words.
const (
	patchElement = 0 // the index to write, in all the elements
	patchPointer = 4 // the instance offset of a global's cell or an import's pointer
	sizeofPatch  = 8

	elemEntryOffset = 0 // in the table
	elemEntryFirst  = 4 // in all the elements
	elemEntryCount  = 8
	sizeofElemEntry = 12
)

func (u *Unit) planStartup() {
	u.planFuncEntries()
	u.planGlobalCells()
	u.planElements()
	u.planElemRuns()
	u.planData()
	u.planRoots()
}

func (u *Unit) addReadOnly(name string, bytes []byte) *obj.Symbol {
	symbol := &obj.Symbol{Name: name, Section: obj.ReadOnly, Align: pointerSize, Bytes: bytes}
	u.data = append(u.data, symbol)
	return symbol
}

func (u *Unit) addArray(name string, bytes []byte, recordSize int) array {
	if len(bytes) == 0 {
		return array{}
	}
	return array{u.addReadOnly(name, bytes).Name, uint32(len(bytes) / recordSize)}
}

func appendWords(bytes []byte, words ...uint32) []byte {
	for _, word := range words {
		bytes = binary.LittleEndian.AppendUint32(bytes, word)
	}
	return bytes
}

func (u *Unit) planFuncEntries() {
	var bytes []byte
	var relocs []obj.Reloc
	for i := range uint32(len(u.module.Funcs)) {
		if u.hasFuncRef(i) {
			relocs = append(relocs, obj.Reloc{Target: u.nodes[i].symbol, Offset: uint32(len(bytes)) + abi.FuncEntryCode, Kind: obj.Rel32})
			bytes = appendWords(bytes, 0, u.funcTypeID(i))
		}
	}
	if len(relocs) > 0 {
		symbol := u.addReadOnly(u.options.Prefix+"funcs", bytes)
		symbol.Relocs = relocs
		u.startup.funcEntries = array{symbol.Name, uint32(len(relocs))}
	}
}

func (u *Unit) planGlobalCells() {
	var bytes []byte
	var computed []computedCell
	for i := range u.globals {
		global, initial := &u.module.Globals[i], &u.globals[i].initial
		if global.Imported {
			continue
		}
		bytes = append(bytes, initial.bytes[:]...)
		if initial.kind != knownConstant {
			computed = append(computed, computedCell{expr: &global.Init, index: uint32(i)})
		}
	}
	u.startup.computedGlobals = u.planComputation(computed)
	u.startup.globalCells = u.addArray(u.options.Prefix+"globals", bytes, 1)
}

// needsReferences reports whether a segment's elements exist at run time.
func (u *Unit) needsReferences(segment int) bool {
	elem := &u.module.Elems[segment]
	return elem.Mode == wasm.Passive || u.keptElems.has(segment) || elem.Mode == wasm.Active && u.tables[elem.Table].dynamic
}

func (u *Unit) planElements() {
	m, s := u.module, &u.startup
	s.firstElement = make([]uint32, len(m.Elems))
	var offsets, cells, globals []byte
	var computed []computedCell
	var count uint32
	for i := range m.Elems {
		elem := &m.Elems[i]
		if !u.needsReferences(i) {
			continue
		}
		s.firstElement[i] = count
		for j := range elem.Len() {
			var offset uint32
			switch value := u.element(elem, j); {
			case value.kind == computedConstant:
				computed = append(computed, computedCell{expr: &elem.Exprs[j], index: count, isElement: true})
			case value.kind == globalConstant && !m.Globals[value.index].Imported:
				cells = appendWords(cells, count, u.Layout.Globals[value.index])
			case value.kind == globalConstant:
				globals = appendWords(globals, count, u.Layout.Globals[value.index])
			case value.kind == funcConstant && u.isLinked(value.index):
				cells = appendWords(cells, count, u.Layout.Funcs[value.index])
			case value.kind == funcConstant:
				offset = u.Layout.Funcs[value.index]
			}
			offsets = appendWords(offsets, offset)
			count++
		}
	}
	s.computedElements = u.planComputation(computed)
	s.elements = u.addArray(u.options.Prefix+"elements", offsets, 4)
	s.cellValues = u.addArray(u.options.Prefix+"linked_elements", cells, sizeofPatch)
	s.globalValues = u.addArray(u.options.Prefix+"global_elements", globals, sizeofPatch)
}

func (u *Unit) planElemRuns() {
	s := &u.startup
	var records *obj.Symbol
	for i := range u.module.Elems {
		elem := &u.module.Elems[i]
		if elem.Mode != wasm.Active || !u.needsReferences(i) {
			continue
		}
		next := run{target: elem.Table, dropped: u.keptElems.before(i)}
		offset, known := u.elemOffset(elem)
		if !known {
			next.offset = &elem.Offset
		}
		if !continuesRun(s.elemRuns, next) {
			next.symbol = u.numbered("elems", uint32(i))
			s.elemRuns, records = append(s.elemRuns, next), u.addReadOnly(next.symbol, nil)
		}
		s.elemRuns[len(s.elemRuns)-1].count++
		records.Bytes = appendWords(records.Bytes, uint32(offset), s.firstElement[i], uint32(elem.Len()))
	}
}

func continuesRun(runs []run, next run) bool {
	last := len(runs) - 1
	return last >= 0 && next.offset == nil && runs[last].offset == nil && runs[last].target == next.target &&
		runs[last].dropped == next.dropped
}

func (u *Unit) planData() {
	m, s := u.module, &u.startup
	var pending []placedData
	dropped, memory := 0, uint32(0)
	flush := func(next int) {
		if len(pending) > 0 {
			name := u.addReadOnly(u.numbered("datas", uint32(next)), encodeDataEntries(pending)).Name
			s.dataRuns, pending = append(s.dataRuns, run{array: array{name, uint32(len(pending))}, target: memory, dropped: dropped}), pending[:0]
		}
	}
	for i := range m.Datas {
		data := &m.Datas[i]
		if gone := u.keptDatas.before(i); gone != dropped {
			flush(i)
			dropped = gone
		}
		if data.Mode == wasm.Passive || u.keptDatas.has(i) {
			if s.passiveData == nil {
				s.passiveData = make([]string, len(m.Datas))
			}
			s.passiveData[i] = u.addReadOnly(u.numbered("data", uint32(i)), data.Bytes).Name
		}
		if data.Mode == wasm.Passive {
			continue
		}
		if data.Memory != memory {
			flush(i)
			memory = data.Memory
		}
		if offset := u.evaluate(data.Offset); offset.kind == knownConstant && offset.bits() <= math.MaxUint32 {
			pending = append(pending, placedData{uint32(offset.bits()), data.Bytes})
		} else {
			flush(i)
			name := u.addReadOnly(u.numbered("active_data", uint32(i)), data.Bytes).Name
			s.dataRuns = append(s.dataRuns, run{array: array{name, uint32(len(data.Bytes))}, target: memory, offset: &data.Offset, dropped: dropped})
		}
	}
	flush(len(m.Datas))
}

type placedData struct {
	offset uint32
	bytes  []byte
}

// encodeDataEntries returns an abi.DataEntry for each segment, then their bytes.
func encodeDataEntries(segments []placedData) []byte {
	next := len(segments) * abi.SizeofDataEntry
	size := next
	for _, segment := range segments {
		size += len(segment.bytes)
	}
	encoded := make([]byte, 0, size)
	for _, segment := range segments {
		encoded = appendWords(encoded, uint32(next-len(encoded)), uint32(len(segment.bytes)), segment.offset)
		next += len(segment.bytes)
	}
	for _, segment := range segments {
		encoded = append(encoded, segment.bytes...)
	}
	return encoded
}
