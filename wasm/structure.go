package wasm

// skipExpr reads up to the end that closes an expression, checking that the
// instructions are well formed and nest properly, but not their types.
func (r *Reader) skipExpr() {
	var in Instr
	open := make([]Opcode, 0, 16)
	for r.Next(&in) {
		switch in.Op {
		case OpBlock, OpLoop, OpIf:
			if open = append(open, in.Op); len(open) > MaxNesting {
				r.fail(in.Offset, nestingError())
			}
		case OpElse:
			if len(open) == 0 || open[len(open)-1] != OpIf {
				r.strayElse(in.Offset)
				return
			}
			open[len(open)-1] = OpElse
		case OpEnd:
			if len(open) == 0 {
				return
			}
			open = open[:len(open)-1]
		}
	}
	r.missingEnd()
}

func nestingError() *Error { return LimitError("nested blocks", MaxNesting+1, MaxNesting) }

func (r *Reader) strayElse(offset uint32) {
	r.malformed(offset, "END opcode expected: found an else that belongs to no if")
}

func (r *Reader) missingEnd() {
	r.malformed(r.offset(), "unexpected end of section or function: END opcode expected")
}

// expectNoMore checks that an expression's final end was its last byte.
func (r *Reader) expectNoMore() {
	if r.left() > 0 {
		r.malformed(r.offset(), "section size mismatch: %d bytes follow the final end", r.left())
	}
}

// firstMalformedBody finds the first function that is not well formed. The
// specification decodes a whole module before it validates any of it, so such a
// fault outranks every type error.
func firstMalformedBody(m *Module) *Error {
	for i := range m.Funcs {
		if m.Funcs[i].Imported {
			continue
		}
		r := NewReader(m.Funcs[i].Body)
		r.skipExpr()
		if r.expectNoMore(); r.err != nil {
			r.err.Place = m.codePlace(i)
			return r.err
		}
	}
	return nil
}

func (m *Module) codePlace(function int) Place {
	place := entryPlace(SectionCode, function)
	place.Name = m.Funcs[function].Name
	return place
}
