package elf

import (
	"cmp"
	"debug/elf"
	"strings"
	"unicode"
)

// stringTable is the contents of a SHT_STRTAB section.
type stringTable []byte

func (t *stringTable) add(s string) uint32 {
	if len(*t) == 0 {
		*t = append(*t, 0) // offset 0 is the empty name
	}
	if s == "" {
		return 0
	}
	offset := len(*t)
	*t = append(append(*t, s...), 0)
	return uint32(offset)
}

// symbolTable builds .symtab and .strtab. Global entries follow the local ones, as ELF requires.
type symbolTable struct {
	entries []byte
	names   stringTable
	locals  uint32 // how many entries precede the first global one
}

// newSymbolTable lists the first count symbols of a layout. If that is with its
// literals, entry i+1 is symbol i.
func newSymbolTable(l *layout, count int, named, literals bool) *symbolTable {
	t := &symbolTable{entries: make([]byte, 0, (len(l.symbols)+1)*symbolSize)}
	t.add("", elf.Sym64{})
	for i, s := range l.symbols[:count] {
		if s.Literal && !literals {
			continue
		}
		var name string
		if named {
			name = printable(cmp.Or(s.Label, s.Name))
		}
		t.add(name, l.definition(i, elf.STB_LOCAL))
	}
	t.locals = t.count()
	return t
}

// definition describes symbol i, but for its name.
func (l *layout) definition(i int, bind elf.SymBind) elf.Sym64 {
	s := l.symbols[i]
	return elf.Sym64{
		Info:  elf.ST_INFO(bind, sectionKinds[s.Section].symbolType),
		Shndx: headerIndex(s.Section),
		Value: l.address[i],
		Size:  sizeOf(s),
	}
}

func (t *symbolTable) count() uint32 { return uint32(len(t.entries) / symbolSize) }

// add appends an entry and returns its index.
func (t *symbolTable) add(name string, entry elf.Sym64) uint32 {
	entry.Name = t.names.add(name)
	t.entries = appendRecord(t.entries, &entry)
	return t.count() - 1
}

// printable makes a label safe to store and to show: a NUL would cut it short,
// and debuggers and profilers send names to the terminal as they find them.
func printable(label string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, label)
}
