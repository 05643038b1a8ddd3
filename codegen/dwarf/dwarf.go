// Package dwarf writes the sections that debuggers and profilers read: unwind
// tables for all code, and lines and inlined calls for code that has a source.
// It follows DWARF 5, and describes no types or variables.
//
// It is a compiler internal, not an offered API: it may change in any release.
package dwarf

import (
	"encoding/binary"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// The sections that hold a part of each Unit.
const (
	infoSection = iota
	lineSection
	rangeListSection
	addressRangeSection
	unitSections
)

var unitSectionNames = [unitSections]string{".debug_info", ".debug_line", ".debug_rnglists", ".debug_aranges"}

const (
	frameSection       = ".debug_frame"
	loadedFrameSection = ".eh_frame"
	frameIndexSection  = ".eh_frame_hdr"
	abbrevSection      = ".debug_abbrev"
	nameSection        = ".debug_str"
	pathSection        = ".debug_line_str"

	version     = 5
	addressSize = 8
)

// AddTo gives an object the sections that describe its code. Units holds the
// functions that have a source, by their symbols' names.
//
// An executable's unwind table is the loaded kind, which is all that perf reads.
// That of a relocatable object is not, so that a C++ exception cannot pass
// through the guest, and leave its instance in the middle of a call.
func AddTo(o *obj.Object, units map[string]*Unit, executable bool) {
	frames := newFrameTable(o.Machine, executable)
	var joined joiner
	for _, s := range o.Symbols {
		if s.Section != obj.Text || len(s.Bytes) == 0 {
			continue
		}
		frames.add(s)
		if u := units[s.Name]; u != nil {
			joined.add(u)
		}
	}
	if o.Debug = joined.sections(); executable {
		o.UnwindIndex, o.UnwindTable = frames.loadedSections()
	} else {
		o.Debug = append(o.Debug, frames.symbol(frameSection))
	}
}

// writer builds a section, or a unit's part of one.
type writer struct {
	bytes  []byte
	relocs []obj.Reloc
	texts  []textRef
}

// textRef is a field that is to hold where a string is in a section of strings.
type textRef struct {
	offset        uint32
	section, text string
}

func (w *writer) u8(bytes ...byte) { w.bytes = append(w.bytes, bytes...) }
func (w *writer) u16(n uint16)     { w.bytes = binary.LittleEndian.AppendUint16(w.bytes, n) }
func (w *writer) u32(n uint32)     { w.bytes = binary.LittleEndian.AppendUint32(w.bytes, n) }
func (w *writer) u64(n uint64)     { w.bytes = binary.LittleEndian.AppendUint64(w.bytes, n) }
func (w *writer) uleb(n uint32)    { w.bytes = binary.AppendUvarint(w.bytes, uint64(n)) }

func (w *writer) sleb(n int64) {
	for ; n < -64 || n >= 64; n >>= 7 {
		w.u8(byte(n) | 0x80)
	}
	w.u8(byte(n) & 0x7f)
}

// address refers to the start of a function.
func (w *writer) address(symbol string) {
	w.relocs = append(w.relocs, obj.Reloc{Target: symbol, Offset: uint32(len(w.bytes)), Kind: obj.Abs64})
	w.u64(0)
}

// distanceTo refers to a place in a symbol by how far it is from the field.
func (w *writer) distanceTo(symbol string, offset int) {
	w.relocs = append(w.relocs, obj.Reloc{Target: symbol, Addend: int64(offset), Offset: uint32(len(w.bytes)), Kind: obj.Rel32})
	w.u32(0)
}

// offsetIn refers to a place in a section. In a Unit, it counts from the unit's part.
func (w *writer) offsetIn(section string, offset int) {
	w.relocs = append(w.relocs, obj.Reloc{Target: section, Addend: int64(offset), Offset: uint32(len(w.bytes)), Kind: obj.Offset32})
	w.u32(0)
}

func (w *writer) text(section, text string) {
	w.texts = append(w.texts, textRef{uint32(len(w.bytes)), section, text})
	w.u32(0)
}

// beginLength starts something that its length precedes. Pass the result to endLength.
func (w *writer) beginLength() (start int) {
	w.u32(0)
	return len(w.bytes)
}

func (w *writer) endLength(start int) {
	binary.LittleEndian.PutUint32(w.bytes[start-4:], uint32(len(w.bytes)-start))
}

func (w *writer) symbol(name string) *obj.Symbol {
	return &obj.Symbol{Name: name, Section: obj.ReadOnly, Align: 1, Bytes: w.bytes, Relocs: w.relocs}
}

// joiner puts units end to end, and gives them one copy of each string.
type joiner struct {
	parts        [unitSections]writer
	names, paths stringPool
}

type stringPool struct {
	writer
	offsets map[string]int
}

func (p *stringPool) add(text string) int {
	offset, ok := p.offsets[text]
	if !ok {
		if p.offsets == nil {
			p.offsets = map[string]int{}
		}
		offset = len(p.bytes)
		p.offsets[text], p.bytes = offset, append(append(p.bytes, text...), 0)
	}
	return offset
}

func (j *joiner) add(u *Unit) {
	var starts [unitSections]int
	for i := range starts {
		starts[i] = len(j.parts[i].bytes)
	}
	for i := range u.parts {
		from, to := &u.parts[i], &j.parts[i]
		to.u8(from.bytes...)
		for _, r := range from.relocs {
			r.Offset += uint32(starts[i])
			for section, name := range unitSectionNames {
				if r.Target == name {
					r.Addend += int64(starts[section])
				}
			}
			to.relocs = append(to.relocs, r)
		}
		for _, ref := range from.texts {
			pool := &j.names
			if ref.section == pathSection {
				pool = &j.paths
			}
			to.relocs = append(to.relocs, obj.Reloc{
				Target: ref.section, Addend: int64(pool.add(ref.text)), Offset: uint32(starts[i]) + ref.offset, Kind: obj.Offset32,
			})
		}
	}
}

func (j *joiner) sections() (sections []*obj.Symbol) {
	if len(j.parts[infoSection].bytes) == 0 {
		return nil
	}
	for i, name := range unitSectionNames {
		if len(j.parts[i].bytes) > 0 {
			sections = append(sections, j.parts[i].symbol(name))
		}
	}
	return append(sections, abbreviations(), j.names.symbol(nameSection), j.paths.symbol(pathSection))
}
