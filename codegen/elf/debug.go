package elf

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

func unwindSections(o *obj.Object) []*obj.Symbol {
	if o.UnwindIndex == nil {
		return nil
	}
	return []*obj.Symbol{o.UnwindIndex, o.UnwindTable}
}

// addUnwindSections makes sections of the symbols from first on, which were placed
// as the last of the code. Some profilers look for them only in the code's mapping.
func (f *file) addUnwindSections(first int) {
	l, text := f.layout, f.layout.sections[obj.Text]
	for i := first; i < len(l.symbols); i++ {
		s, address := l.symbols[i], l.address[i]
		offset, size := text.offset+address-text.address, sizeOf(s)
		f.addHeader(s.Name, elf.Section64{
			Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC), Addr: address, Off: offset, Size: size, Addralign: uint64(s.Align),
		}, nil)
		if i == first {
			f.headers[headerIndex(obj.Text)].Size = address - text.address
			f.segments = append(f.segments, elf.Prog64{
				Type: uint32(elf.PT_GNU_EH_FRAME), Flags: uint32(elf.PF_R),
				Off: offset, Vaddr: address, Paddr: address, Filesz: size, Memsz: size, Align: uint64(s.Align),
			})
		}
	}
}

// addDebugSections appends an executable's debugging sections. Their references
// are filled in by the function returned, once the file is encoded.
func (f *file) addDebugSections(sections []*obj.Symbol) (relocate func(out []byte) error) {
	first := len(f.headers)
	for _, s := range sections {
		f.addTable(s.Name, elf.Section64{Type: uint32(elf.SHT_PROGBITS)}, s.Bytes)
	}
	return func(out []byte) error {
		for i, s := range sections {
			for _, r := range s.Relocs {
				field := out[f.headers[first+i].Off+uint64(r.Offset):]
				if r.Kind == obj.Offset32 && r.Addend <= math.MaxUint32 {
					binary.LittleEndian.PutUint32(field, uint32(r.Addend))
					continue
				}
				target, ok := f.layout.index[r.Target]
				if !ok || r.Kind != obj.Abs64 {
					return fmt.Errorf("section %s: cannot refer to %q%+d", s.Name, r.Target, r.Addend)
				}
				binary.LittleEndian.PutUint64(field, f.layout.address[target]+uint64(r.Addend))
			}
		}
		return nil
	}
}

// firstDebugIndex is where an object file's debugging sections go among its headers.
const firstDebugIndex = symbolNamesIndex + 1

// addSectionSymbols adds a local symbol for each debugging section, and returns the
// index of the first.
func (t *symbolTable) addSectionSymbols(sections []*obj.Symbol) (first uint32) {
	first = t.count()
	for i := range sections {
		t.add("", elf.Sym64{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_SECTION), Shndx: uint16(firstDebugIndex) + uint16(i)})
	}
	t.locals = t.count()
	return first
}

// addRelocatableDebugSections appends an object file's debugging sections, which
// must come straight after its symbols, and their relocations.
func (f *file) addRelocatableDebugSections(sections []*obj.Symbol, firstSectionSymbol uint32) error {
	f.addDebugSections(sections)
	for i, s := range sections {
		relocs := make([]elf.Rela64, len(s.Relocs))
		for j, r := range s.Relocs {
			target, ok := f.layout.index[r.Target]
			info := elf.R_INFO(uint32(target)+1, f.layout.machine.relocs[r.Kind])
			if r.Kind == obj.Offset32 {
				target = slices.IndexFunc(sections, func(s *obj.Symbol) bool { return s.Name == r.Target })
				info, ok = elf.R_INFO(firstSectionSymbol+uint32(target), f.layout.machine.offset32), target >= 0
			}
			if !ok {
				return fmt.Errorf("section %s refers to %q, which is not defined", s.Name, r.Target)
			}
			relocs[j] = elf.Rela64{Off: uint64(r.Offset), Info: info, Addend: r.Addend}
		}
		if len(relocs) > 0 {
			f.addRelocations(s.Name, firstDebugIndex+uint32(i), appendRecord(nil, relocs))
		}
	}
	return nil
}
