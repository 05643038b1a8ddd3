package elf

import (
	"debug/elf"
	"encoding/binary"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// file assembles what executables and relocatable objects have in common:
// the headers, the four sections of a layout, and then tables that are not
// loaded.
type file struct {
	layout   *layout
	segments []elf.Prog64
	headers  []elf.Section64
	tables   [][]byte // the contents of each section, if it is a table
	names    stringTable
	size     uint64
}

// The symbol table and its strings come first among the tables.
const (
	symbolTableIndex = uint32(sectionCount) + 1 + iota
	symbolNamesIndex
)

// newFile starts a file from a layout whose sections are all placed. Symbols may be nil.
func newFile(l *layout, symbols *symbolTable) *file {
	data := l.sections[obj.Data]
	f := &file{layout: l, size: data.offset + data.size}
	f.addHeader("", elf.Section64{}, nil)
	for s, e := range l.sections {
		kind := sectionKinds[s]
		f.addHeader(kind.name, elf.Section64{
			Type:  uint32(kind.typ),
			Flags: uint64(kind.flags),
			Addr:  e.address,
			Off:   e.offset,
			Size:  e.size,
			// An executable aligns each symbol, but not the section's start.
			Addralign: lowestBit(e.align | e.address),
		}, nil)
	}
	if symbols == nil {
		return f
	}
	f.addTable(".symtab", elf.Section64{
		Type:    uint32(elf.SHT_SYMTAB),
		Link:    symbolNamesIndex,
		Info:    symbols.locals,
		Entsize: symbolSize,
	}, symbols.entries)
	f.addTable(".strtab", elf.Section64{Type: uint32(elf.SHT_STRTAB)}, symbols.names)
	return f
}

func lowestBit(n uint64) uint64 { return n & -n }

func (f *file) addHeader(name string, h elf.Section64, table []byte) {
	h.Name = f.names.add(name)
	f.headers = append(f.headers, h)
	f.tables = append(f.tables, table)
}

// addTable appends a section that is not loaded.
func (f *file) addTable(name string, h elf.Section64, contents []byte) {
	h.Addralign = 1
	if h.Entsize != 0 {
		h.Addralign = 8
	}
	h.Off, h.Size = alignUp(f.size, h.Addralign), uint64(len(contents))
	f.size = h.Off + h.Size
	f.addHeader(name, h, contents)
}

// encode finishes the file. It allocates the result once, at its final size.
func (f *file) encode(typ elf.Type, entry uint64) []byte {
	// The table of section names holds its own name.
	ownName := f.names.add(".shstrtab")
	f.addTable("", elf.Section64{Type: uint32(elf.SHT_STRTAB)}, f.names)
	last := len(f.headers) - 1
	f.headers[last].Name = ownName

	header := elf.Header64{
		Type:      uint16(typ),
		Machine:   uint16(f.layout.machine.id),
		Version:   uint32(elf.EV_CURRENT),
		Entry:     entry,
		Shoff:     alignUp(f.size, 8),
		Ehsize:    fileHeaderSize,
		Shentsize: sectionHeaderSize,
		Shnum:     uint16(len(f.headers)),
		Shstrndx:  uint16(last),
	}
	copy(header.Ident[:], elf.ELFMAG)
	header.Ident[elf.EI_CLASS] = byte(elf.ELFCLASS64)
	header.Ident[elf.EI_DATA] = byte(elf.ELFDATA2LSB)
	header.Ident[elf.EI_VERSION] = byte(elf.EV_CURRENT)
	if len(f.segments) > 0 {
		header.Phoff, header.Phentsize, header.Phnum = fileHeaderSize, programHeaderSize, uint16(len(f.segments))
	}

	out := make([]byte, header.Shoff+uint64(len(f.headers))*sectionHeaderSize)
	copy(out, appendRecord(appendRecord(nil, &header), f.segments))
	f.layout.copyContents(out)
	for i, table := range f.tables {
		if len(table) > 0 {
			copy(out[f.headers[i].Off:], table)
		}
	}
	copy(out[header.Shoff:], appendRecord(nil, f.headers))
	return out
}

// appendRecord encodes one of debug/elf's structures, or a slice of them.
func appendRecord(b []byte, record any) []byte {
	b, err := binary.Append(b, binary.LittleEndian, record)
	if err != nil {
		panic(err) // they all have a fixed size
	}
	return b
}
