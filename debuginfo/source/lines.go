package source

import (
	"bytes"
	"debug/dwarf"
	"encoding/binary"
	"path"
	"strings"
)

// rowCost is what the budget is charged for a row, a range or an attribute.
const rowCost = 16

func (u *unit) readLines() {
	start, ok := u.entry.Val(dwarf.AttrStmtList).(int64)
	if !ok || !countsAreSane(u.sections[".debug_line"][start:]) {
		return
	}
	table, err := u.data.LineReader(u.entry)
	if err != nil {
		return
	}
	files := u.readFiles(table.Files())
	var sequence []run[Location]
	var row dwarf.LineEntry
	for valid := true; table.Next(&row) == nil && u.spend(rowCost); {
		offset, inCode := u.offset(row.Address)
		n := len(sequence)
		valid = valid && inCode && (n == 0 || sequence[n-1].offset <= offset)
		switch at := (Location{files[row.File], uint32(row.Line)}); {
		case row.EndSequence:
			if valid {
				u.sequences = append(u.sequences, append(sequence, run[Location]{offset: offset}))
			}
			sequence, valid = nil, true
		case valid && (n == 0 || sequence[n-1].value != at):
			sequence = append(sequence, run[Location]{offset, at})
		}
	}
}

func (u *unit) readFiles(table []*dwarf.LineFile) map[*dwarf.LineFile]*File {
	dir, _ := u.entry.Val(dwarf.AttrCompDir).(string)
	files := map[*dwarf.LineFile]*File{}
	u.files = make([]*File, len(table))
	for i, entry := range table {
		if entry == nil || !u.spend(rowCost+len(entry.Name)+len(dir)) {
			continue
		}
		// DWARF 5 leaves directories relative to the first.
		full := entry.Name
		if !path.IsAbs(full) && path.IsAbs(dir) {
			full = path.Join(dir, full)
		}
		u.files[i] = &File{Path: full, Short: strings.TrimPrefix(full, path.Clean(dir)+"/")}
		files[entry] = u.files[i]
	}
	return files
}

// countsAreSane checks that a line table has room for the directories and files
// that it claims. For version 5, debug/dwarf allocates them unseen, and running out
// of memory cannot be survived. A header that is cut short panics.
func countsAreSane(table []byte) bool {
	const (
		dwarf64                                        = 0xffffffff
		versionAt, headerLengthAt, opcodeBaseAt        = 4, 8, 17
		formString, formStrp, formLineStrp      uint64 = 0x08, 0x0e, 0x1f
	)
	le := binary.LittleEndian
	if le.Uint32(table) == dwarf64 {
		return false
	}
	if le.Uint16(table[versionAt:]) < 5 {
		return true
	}
	rest := table[:len(table):len(table)][opcodeBaseAt+max(int(table[opcodeBaseAt]), 1) : headerLengthAt+4+uint64(le.Uint32(table[headerLengthAt:]))]
	number := func() uint64 {
		n, size := binary.Uvarint(rest)
		if size <= 0 {
			panic("a line table's header is cut short")
		}
		rest = rest[size:]
		return n
	}
	// Producers describe a directory by its path alone.
	if len(rest) == 0 || rest[0] != 1 {
		return false
	}
	rest = rest[1:]
	number()
	form := number()
	for range number() {
		switch end := bytes.IndexByte(rest, 0); {
		case form == formString && end >= 0:
			rest = rest[end+1:]
		case form == formStrp, form == formLineStrp:
			rest = rest[4:]
		default:
			return false
		}
	}
	fields := int(rest[0])
	rest = rest[1:]
	for range 2 * fields {
		number()
	}
	files := number()
	return files <= uint64(len(rest))
}
