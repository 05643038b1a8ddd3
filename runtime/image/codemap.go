package image

import (
	"encoding/binary"
	"slices"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/debuginfo"
	"github.com/ingot-wasm/ingot/debuginfo/source"
	"github.com/ingot-wasm/ingot/runtime/abi"
)

// Places is the part of a function's record in an abi.CodeMap that names its code.
type Places struct {
	strings []string
	tables  []byte
}

// PlaceEncoder makes Places, reusing its storage. Its zero value is ready for use.
type PlaceEncoder struct {
	numbers map[any]uint64 // of each *debuginfo.Name and *source.File
	strings []string
	tables  []byte
}

// Encode keeps what a backtrace needs to know of a function.
func (e *PlaceEncoder) Encode(fn *debuginfo.Func) *Places {
	e.numbers, e.strings = map[any]uint64{}, nil
	b := binary.AppendUvarint(e.tables[:0], uint64(len(fn.Frames)))
	for _, frame := range fn.Frames {
		b = appendNumbers(b, e.name(frame.Name), uint64(frame.Parent), e.file(frame.Call.File), uint64(frame.Call.Line))
	}
	b = binary.AppendUvarint(b, uint64(len(fn.Rows)))
	var last debuginfo.Row
	for _, row := range fn.Rows {
		if step := uint64(row.Offset-last.Offset) << 1; row.Frame == last.Frame && row.File == last.File {
			b = binary.AppendUvarint(b, step)
		} else {
			b = appendNumbers(b, step|1, uint64(row.Frame), e.file(row.File))
		}
		b, last = binary.AppendVarint(b, int64(int32(row.Line-last.Line))), row
	}
	e.tables = b
	return &Places{strings: e.strings, tables: append([]byte(nil), b...)}
}

func (e *PlaceEncoder) name(name *debuginfo.Name) uint64 {
	if e.numbers[name] == 0 {
		e.add(name, name.Display)
	}
	return e.numbers[name]
}

func (e *PlaceEncoder) file(file *source.File) uint64 {
	if file == nil {
		return 0
	}
	if e.numbers[file] == 0 {
		e.add(file, debuginfo.Printable(file.Short))
	}
	return e.numbers[file]
}

func (e *PlaceEncoder) add(key any, text string) {
	e.strings = append(e.strings, text)
	e.numbers[key] = uint64(len(e.strings))
}

func appendNumbers(b []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		b = binary.AppendUvarint(b, n)
	}
	return b
}

const (
	sizeofCodeMap   = 8
	sizeofCodeEntry = 8
	wordSize        = 8
	// roomPerString is a guess, to save copying a large table as it grows.
	roomPerString = 48
)

// CodeMap encodes abi.CodeMapSymbol for the code among an executable's symbols,
// which are in the order of their addresses. Guest has an entry for each of the
// guest's functions, which is nil if backtraces leave it out. A stripped map only
// tells the guest's code from the rest.
func CodeMap(machine obj.Machine, symbols []*obj.Symbol, guest map[string]*Places, stripped bool) *obj.Symbol {
	var code []*obj.Symbol
	var last *obj.Symbol
	wasGuest, room := false, 0
	for _, s := range symbols {
		if s.Section != obj.Text {
			continue
		}
		places, isGuest := guest[s.Name]
		if places != nil {
			room += len(places.tables) + roomPerString*len(places.strings)
		}
		if !stripped || isGuest != wasGuest {
			code = append(code, s)
		}
		last, wasGuest = s, isGuest
	}

	w := codeMapWriter{data: slices.Grow(make([]byte, sizeofCodeMap+sizeofCodeEntry*(len(code)+1)), room)}
	binary.LittleEndian.PutUint32(w.data, abi.Version)
	binary.LittleEndian.PutUint32(w.data[4:], uint32(len(code)+1))
	for _, s := range code {
		w.addEntry(s.Name, 0)
		places, isGuest := guest[s.Name]
		var flags byte
		if isGuest {
			flags |= abi.CodeGuest
		}
		if places != nil {
			flags |= abi.CodeNamed
		}
		w.data = append(w.data, flags)
		w.addRules(machine, s.Unwind.Steps)
		if places != nil {
			w.addPlaces(places)
		}
	}
	w.addEntry(last.Name, len(last.Bytes))
	w.addStrings()
	return &obj.Symbol{Name: abi.CodeMapSymbol, Section: obj.ReadOnly, Align: 4, Bytes: w.data, Relocs: w.relocs}
}

type codeMapWriter struct {
	data   []byte
	relocs []obj.Reloc
	rules  []uint64
	fields []stringField
}

// stringField is the start of a list that is to hold where some strings are.
type stringField struct {
	offset  int
	strings []string
}

// addEntry starts a record.
func (w *codeMapWriter) addEntry(symbol string, offset int) {
	entry := uint32(sizeofCodeMap + sizeofCodeEntry*len(w.relocs))
	w.relocs = append(w.relocs, obj.Reloc{Target: symbol, Addend: int64(offset), Offset: entry, Kind: obj.Rel32})
	binary.LittleEndian.PutUint32(w.data[entry+4:], uint32(len(w.data)))
}

func (w *codeMapWriter) addRules(machine obj.Machine, steps []obj.Step) {
	rules, start := append(w.rules[:0], 0, returnRule(machine, obj.FrameState{})), uint32(0)
	for _, step := range steps {
		if rule := returnRule(machine, step.FrameState); rule != rules[len(rules)-1] {
			rules, start = append(rules, uint64(step.Offset-start), rule), step.Offset
		}
	}
	w.rules, w.data = rules, appendNumbers(binary.AppendUvarint(w.data, uint64(len(rules)/2)), rules...)
}

func returnRule(machine obj.Machine, state obj.FrameState) uint64 {
	switch {
	case state.Kind == obj.LinkPushed:
		return abi.ReturnOnStack
	case state.Kind != obj.Unlinked:
		return abi.ReturnInFrame
	case machine == obj.ARM64:
		return abi.ReturnInLinkRegister
	}
	return abi.ReturnOnStack + uint64(state.Depth/wordSize)
}

func (w *codeMapWriter) addPlaces(places *Places) {
	w.data = binary.AppendUvarint(w.data, uint64(len(places.strings)))
	w.fields = append(w.fields, stringField{len(w.data), places.strings})
	w.data = append(append(w.data, make([]byte, 4*len(places.strings))...), places.tables...)
}

func (w *codeMapWriter) addStrings() {
	offsets := make(map[string]uint32, len(w.fields))
	for _, field := range w.fields {
		for i, text := range field.strings {
			offset, ok := offsets[text]
			if !ok {
				offset = uint32(len(w.data))
				offsets[text], w.data = offset, append(append(w.data, text...), 0)
			}
			binary.LittleEndian.PutUint32(w.data[field.offset+4*i:], offset)
		}
	}
}
