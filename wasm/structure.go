package wasm

// skipExpr reads up to the end that closes an expression, checking that the
// instructions are well formed and nest properly, but not their types.
func (r *Reader) skipExpr() {
	var in Instr
	open := make([]Opcode, 0, 16)
	for r.Next(&in) {
		switch op := in.Op; {
		case op.OpensBlock():
			if open = append(open, op); len(open) > MaxNesting {
				r.fail(in.Offset, nestingError())
			}
		case !op.DividesBlock() && !op.ClosesBlock():
		case len(open) == 0 && op == OpEnd:
			return
		case len(open) == 0 || !op.Follows(open[len(open)-1]):
			r.stray(&in)
		case op.ClosesBlock():
			open = open[:len(open)-1]
		default:
			open[len(open)-1] = op
		}
	}
	r.missingEnd()
}

func nestingError() *Error { return LimitError("nested blocks", MaxNesting+1, MaxNesting) }

// stray reports an else, catch or delegate that continues no block.
func (r *Reader) stray(in *Instr) {
	r.malformed(in.Offset, "END opcode expected: found %s, and no block is waiting for one", in.Op)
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
func firstMalformedBody(m *Module, features Features) *Error {
	for i := range m.Funcs {
		if m.Funcs[i].Imported {
			continue
		}
		r := NewReader(m.Funcs[i].Body)
		r.featureGate = enabling(features)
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
