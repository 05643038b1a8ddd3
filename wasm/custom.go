package wasm

// This file reads and writes the two custom sections that Ingot understands.
// A fault in a custom section must not make a module invalid, so what follows
// the fault is just ignored.

// The names of those sections.
const (
	NameSection       = "name"
	BranchHintSection = "metadata.code.branch_hint"
)

// Subsections of the name section.
const (
	namesModule = iota
	namesFuncs
)

func (d *decoder) custom() {
	start := d.offset()
	name := d.name()
	contents := d.bytes(uint32(d.left()))
	switch {
	case name == NameSection:
		d.names = contents
	case name == BranchHintSection:
		d.branchHints = contents
	case len(d.m.Customs) == MaxCustoms:
		d.fail(start, LimitError("custom sections", MaxCustoms+1, MaxCustoms))
	default:
		d.m.Customs = append(d.m.Customs, Custom{name, contents})
	}
}

func (d *decoder) applyNames() {
	for all := (cursor{data: d.names}); all.left() > 0; {
		id := all.byte()
		c := cursor{data: all.sized()}
		switch id {
		case namesModule:
			d.m.Name = c.name()
		case namesFuncs:
			for n := c.length(); n > 0 && c.err == nil; n-- {
				if index, name := c.u32(), c.name(); index < uint32(len(d.m.Funcs)) && c.err == nil {
					d.m.Funcs[index].Name = name
				}
			}
		}
	}
}

func (d *decoder) applyBranchHints() {
	c := cursor{data: d.branchHints}
	for funcs := c.length(); funcs > 0; funcs-- {
		body := c.u32() - uint32(d.importedFuncs)
		if body >= uint32(len(d.bodyStarts)) {
			return
		}
		f := &d.m.Funcs[d.importedFuncs+int(body)]
		localsSize := f.Body.Offset - d.bodyStarts[body]
		for hints := c.length(); hints > 0; hints-- {
			offset, value := c.u32()-localsSize, c.sized()
			inOrder := len(f.Hints) == 0 || f.Hints[len(f.Hints)-1].Offset < offset
			if len(value) != 1 || value[0] > 1 || offset >= uint32(len(f.Body.Code)) || !inOrder {
				return
			}
			f.Hints = append(f.Hints, BranchHint{Offset: offset, Likely: value[0] == 1})
		}
	}
}

// encodeNames returns the contents of the name section, or nil if it has none.
func encodeNames(m *Module) (b []byte) {
	if m.Name != "" {
		b = appendSized(append(b, namesModule), appendSized(nil, m.Name))
	}
	var funcs vectorWriter
	for i := range m.Funcs {
		if name := m.Funcs[i].Name; name != "" {
			funcs.add(appendSized(appendU32(funcs.bytes, uint32(i)), name))
		}
	}
	if funcs.count > 0 {
		b = appendSized(append(b, namesFuncs), funcs.finish())
	}
	return b
}

// encodeBranchHints returns the contents of the branch hint section, or nil if
// it has none.
func encodeBranchHints(m *Module) []byte {
	var funcs vectorWriter
	for i := range m.Funcs {
		f := &m.Funcs[i]
		if len(f.Hints) == 0 {
			continue
		}
		localsSize := uint32(len(appendLocals(nil, f.Locals)))
		funcs.add(appendVector(appendU32(funcs.bytes, uint32(i)), f.Hints, func(b []byte, h BranchHint) []byte {
			return appendBool(append(appendU32(b, localsSize+h.Offset), 1), h.Likely)
		}))
	}
	return funcs.finish()
}
