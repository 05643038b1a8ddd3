package elf

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

const (
	// loadAddress is where the first byte of an executable is mapped.
	loadAddress = 0x40_0000
	// maxPageSize is the largest page that a supported kernel uses.
	maxPageSize = 64 << 10
	// maxSegments counts code, constants, variables, the stack's marker and the unwind index.
	maxSegments = 5
)

// Executable is a linked program.
type Executable struct {
	Bytes []byte

	index   map[string]int
	address []uint64
}

// Address returns where the named symbol is once the program is loaded.
func (e *Executable) Address(name string) (address uint64, ok bool) {
	i, ok := e.index[name]
	if !ok {
		return 0, false
	}
	return e.address[i], true
}

// SizeError reports a program that does not fit below its address limit.
type SizeError struct {
	Size, Limit uint64 // bytes of address space needed, and available
}

func (e *SizeError) Error() string {
	return fmt.Sprintf("code and data take %d bytes, over the limit of %d", e.Size, e.Limit)
}

// Link makes a static executable that starts at the symbol entry and is loaded
// at fixed addresses, all below limit. It does not change o.
//
// No page is both writable and executable, and the stack is not executable.
func Link(o *obj.Object, entry string, limit uint64) (*Executable, error) {
	islands, err := addIslands(o)
	if err != nil {
		return nil, err
	}
	l, err := newLayout(&obj.Object{Machine: o.Machine, Symbols: slices.Concat(islands.symbols, unwindSections(o))})
	if err != nil {
		return nil, err
	}
	l.groupOf = islands.groupOf
	start, ok := l.index[entry]
	if !ok || l.symbols[start].Section != obj.Text {
		return nil, fmt.Errorf("the entry point %q is not a defined function", entry)
	}
	segments := l.placeSegments()
	if end := l.sections[obj.Zero].end(); end > limit {
		return nil, &SizeError{Size: end - loadAddress, Limit: limit - loadAddress}
	}
	var symbols *symbolTable
	if !o.Stripped {
		symbols = newSymbolTable(l, len(islands.symbols), true, false)
	}
	f := newFile(l, symbols)
	relocateDebug := f.addDebugSections(o.Debug)
	f.segments = segments
	f.addUnwindSections(len(islands.symbols))
	out := f.encode(elf.ET_EXEC, l.address[start])
	if err := cmp.Or(l.relocate(out), relocateDebug(out)); err != nil {
		return nil, err
	}
	return &Executable{Bytes: out, index: l.index, address: l.address}, nil
}

// placeSegments gives every section its address and returns the program
// headers. Segments abut in the file. In memory each skips to a fresh page,
// keeping its offset within the page, which is all that mmap asks.
func (l *layout) placeSegments() []elf.Prog64 {
	const headers = fileHeaderSize + maxSegments*programHeaderSize
	after := func(section obj.Section, previous extent) extent {
		offset := previous.offset + previous.size
		return l.place(section, alignUp(previous.end(), maxPageSize)+offset%maxPageSize, offset)
	}
	text := l.place(obj.Text, loadAddress+headers, headers)
	constants := after(obj.ReadOnly, text)
	data := after(obj.Data, constants)
	zero := l.place(obj.Zero, data.end(), data.offset+data.size)

	var segments []elf.Prog64
	load := func(section obj.Section, e extent, zeroes uint64) {
		if e.size+zeroes == 0 {
			return
		}
		segments = append(segments, elf.Prog64{
			Type:   uint32(elf.PT_LOAD),
			Flags:  uint32(sectionKinds[section].protection),
			Off:    e.offset,
			Vaddr:  e.address,
			Paddr:  e.address,
			Filesz: e.size,
			Memsz:  e.size + zeroes,
			Align:  maxPageSize,
		})
	}
	// The headers are mapped with the code, where debuggers look for them.
	load(obj.Text, extent{address: loadAddress, size: headers + text.size}, 0)
	load(obj.ReadOnly, constants, 0)
	load(obj.Data, data, zero.size)
	return append(segments, elf.Prog64{Type: uint32(elf.PT_GNU_STACK), Flags: uint32(elf.PF_R | elf.PF_W), Align: 16})
}

// relocate patches every reference in the file.
func (l *layout) relocate(file []byte) error {
	undefined := map[string]string{} // the first symbol to refer to each
	for i, s := range l.symbols {
		for _, r := range s.Relocs {
			target, ok := l.index[r.Target]
			if !ok {
				if _, seen := undefined[r.Target]; !seen {
					undefined[r.Target] = s.Name
				}
				continue
			}
			field := l.contents(file, i)[r.Offset:]
			value, at := int64(l.address[target])+r.Addend, int64(l.address[i])+int64(r.Offset)
			if isShortCall(r.Kind) && !inCallReach(value-at) {
				if veneer, ok := l.index[veneerName(l.groupOf[s.Name], r.Target)]; ok && r.Addend == 0 {
					value = int64(l.address[veneer])
				}
			}
			if !patch(field, r.Kind, value, at) {
				return fmt.Errorf("symbol %q: the reference at byte %d to %q%+d (%#x) does not fit its field",
					s.Name, r.Offset, r.Target, r.Addend, value)
			}
		}
	}
	if len(undefined) == 0 {
		return nil
	}
	var list []string
	for target, user := range undefined {
		list = append(list, fmt.Sprintf("%q (used by %q)", target, user))
	}
	slices.Sort(list)
	return fmt.Errorf("undefined symbols: %s", strings.Join(list, ", "))
}
