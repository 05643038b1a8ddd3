package image

import (
	"encoding/binary"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
)

// Range is the code from Offset bytes into Symbol up to the start of the next
// range in address order.
type Range struct {
	Symbol string
	Offset uint32
	// Name is the guest function's, and may be any text. It is empty for code
	// that is not the guest's, where a memory fault is a crash and not a trap.
	Name string
}

const (
	sizeofNames     = 8
	sizeofNameEntry = 8
)

// Names encodes ranges, in any order, as abi.NamesSymbol. Every executable
// needs one, which must cover all guest code, and mark where other code that
// follows it begins.
func Names(ranges []Range) *obj.Symbol {
	data := make([]byte, sizeofNames+sizeofNameEntry*len(ranges))
	binary.LittleEndian.PutUint32(data, abi.Version)
	binary.LittleEndian.PutUint32(data[4:], uint32(len(ranges)))
	relocs := make([]obj.Reloc, len(ranges))
	offsets := map[string]uint32{"": 0}
	for i, r := range ranges {
		offset, ok := offsets[r.Name]
		if !ok {
			offset = uint32(len(data))
			offsets[r.Name] = offset
			data = append(appendPrintable(data, r.Name), 0)
		}
		entry := uint32(sizeofNames + sizeofNameEntry*i)
		relocs[i] = obj.Reloc{Target: r.Symbol, Addend: int64(r.Offset), Offset: entry, Kind: obj.Rel32}
		binary.LittleEndian.PutUint32(data[entry+4:], offset)
	}
	return &obj.Symbol{Name: abi.NamesSymbol, Section: obj.ReadOnly, Align: 4, Bytes: data, Relocs: relocs}
}

// appendPrintable quotes a name that could otherwise control a terminal.
func appendPrintable(data []byte, name string) []byte {
	if utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return append(data, name...)
	}
	return strconv.AppendQuote(data, name)
}
