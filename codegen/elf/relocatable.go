package elf

import (
	"debug/elf"
	"fmt"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// Relocatable makes an object file for the system's linker. The symbols named
// in exports are global and the rest local. A reference to a name that o does
// not define becomes an import, which must be a function if the reference is
// relative.
func Relocatable(o *obj.Object, exports []string) ([]byte, error) {
	if _, err := shortCallCode(o); err != nil {
		return nil, err
	}
	l, err := newLayout(o)
	if err != nil {
		return nil, err
	}
	offset := uint64(fileHeaderSize)
	for section := range sectionCount {
		e := l.place(section, 0, alignUp(offset, min(l.sections[section].align, maxPageSize)))
		offset = e.offset + e.size
	}

	symbols := newSymbolTable(l, len(l.symbols), !o.Stripped, true)
	firstSectionSymbol := symbols.addSectionSymbols(o.Debug)
	for _, name := range exports {
		i, ok := l.index[name]
		if !ok {
			return nil, fmt.Errorf("the export %q is not defined", name)
		}
		symbols.add(name, l.definition(i, elf.STB_GLOBAL))
	}
	relocs := l.encodeRelocs(symbols)

	f := newFile(l, symbols)
	if err := f.addRelocatableDebugSections(o.Debug, firstSectionSymbol); err != nil {
		return nil, err
	}
	for section := range sectionCount {
		if len(relocs[section]) > 0 {
			f.addRelocations(sectionKinds[section].name, uint32(headerIndex(section)), relocs[section])
		}
	}
	// Without this section, linkers make the whole program's stack executable.
	f.addTable(".note.GNU-stack", elf.Section64{Type: uint32(elf.SHT_PROGBITS)}, nil)
	return f.encode(elf.ET_REL, 0), nil
}

// addRelocations appends the relocation table of the section with this name and index.
func (f *file) addRelocations(name string, index uint32, table []byte) {
	f.addTable(".rela"+name, elf.Section64{
		Type:    uint32(elf.SHT_RELA),
		Flags:   uint64(elf.SHF_INFO_LINK),
		Link:    symbolTableIndex,
		Info:    index,
		Entsize: relocSize,
	}, table)
}

// encodeRelocs returns each section's relocation table, and adds the imports
// to symbols. References within the object go to local symbols, even where the
// target is exported, so that no other library can interpose on them.
func (l *layout) encodeRelocs(symbols *symbolTable) (tables [sectionCount][]byte) {
	imports := map[string]uint32{}
	for i, s := range l.symbols {
		for _, r := range s.Relocs {
			typ := l.machine.relocs[r.Kind]
			local, defined := l.index[r.Target]
			target := uint32(local) + 1
			if !defined {
				if imports[r.Target] == 0 {
					imports[r.Target] = symbols.add(r.Target, elf.Sym64{Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_NOTYPE)})
				}
				target = imports[r.Target]
				if r.Kind == obj.Rel32 {
					typ = l.machine.importRel32
				}
			}
			tables[s.Section] = appendRecord(tables[s.Section], &elf.Rela64{
				Off:    l.address[i] + uint64(r.Offset),
				Info:   elf.R_INFO(target, typ),
				Addend: r.Addend,
			})
		}
	}
	return tables
}
