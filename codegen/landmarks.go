package codegen

// Landmarks are the offsets in a function's code that a disassembler needs, and
// could only guess from the bytes.
type Landmarks struct {
	// Labels is indexed by Label. Of blocks, only those in the layout have one.
	Labels []uint32
	// Data is where the instructions end, and jump tables and constants begin.
	Data uint32
	// Entries are the words of the jump tables, and Constants start 16 bytes each.
	Entries   []TableEntry
	Constants []uint32
}

// TableEntry is the word at Offset, which holds Target less Table.
type TableEntry struct{ Offset, Table, Target uint32 }

// Landmarks describes the code that Finish last returned.
func (b *Buffer) Landmarks() Landmarks {
	marks := Landmarks{Data: uint32(b.address(b.here()))}
	for _, label := range b.labels {
		marks.Labels = append(marks.Labels, uint32(b.address(label)))
	}
	for _, ref := range b.refs {
		if ref.from != 0 {
			entry := TableEntry{uint32(b.address(ref.at)), marks.Labels[ref.from], marks.Labels[ref.to]}
			marks.Entries, marks.Data = append(marks.Entries, entry), min(marks.Data, entry.Offset)
		}
	}
	for _, c := range b.constants {
		marks.Constants, marks.Data = append(marks.Constants, marks.Labels[c.label]), min(marks.Data, marks.Labels[c.label])
	}
	return marks
}
