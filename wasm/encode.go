package wasm

import "encoding/binary"

// Encode returns the binary form of m. The module need not be valid, but each
// import must name an entry that exists. Custom sections go at the end.
func Encode(m *Module) []byte {
	var funcs, tables, memories, tags, globals, code vectorWriter
	var body []byte
	for i := range m.Funcs {
		if f := &m.Funcs[i]; !f.Imported {
			funcs.add(appendU32(funcs.bytes, f.Type))
			body = append(appendLocals(body[:0], f.Locals), f.Body.Code...)
			code.add(appendSized(code.bytes, body))
		}
	}
	for _, t := range m.Tables {
		if !t.Imported {
			tables.add(appendTable(tables.bytes, t))
		}
	}
	for _, memory := range m.Memories {
		if !memory.Imported {
			memories.add(appendLimits(memories.bytes, memory.Limits))
		}
	}
	for _, tag := range m.Tags {
		if !tag.Imported {
			tags.add(appendTagType(tags.bytes, tag))
		}
	}
	for _, g := range m.Globals {
		if !g.Imported {
			globals.add(append(appendGlobalType(globals.bytes, g), g.Init.Code...))
		}
	}

	out := sectionWriter(binary.LittleEndian.AppendUint32([]byte(Magic), binaryVersion))
	out.add(SectionType, encodeTypes(m))
	out.add(SectionImport, encodeVector(m.Imports, m.appendImport))
	out.add(SectionFunction, funcs.finish())
	out.add(SectionTable, tables.finish())
	out.add(SectionMemory, memories.finish())
	out.add(SectionTag, tags.finish())
	out.add(SectionGlobal, globals.finish())
	out.add(SectionExport, encodeVector(m.Exports, appendExport))
	if m.HasStart {
		out.add(SectionStart, appendU32(nil, m.Start))
	}
	out.add(SectionElem, encodeVector(m.Elems, appendElem))
	if len(m.Datas) > 0 {
		out.add(SectionDataCount, appendU32(nil, uint32(len(m.Datas))))
	}
	if hints := encodeBranchHints(m); hints != nil {
		out.addCustom(BranchHintSection, hints)
	}
	out.add(SectionCode, code.finish())
	out.add(SectionData, encodeVector(m.Datas, appendData))
	if names := encodeNames(m); names != nil {
		out.addCustom(NameSection, names)
	}
	for _, c := range m.Customs {
		out.addCustom(c.Name, c.Bytes)
	}
	return out
}

type sectionWriter []byte

// add appends a section, unless it is empty.
func (w *sectionWriter) add(id Section, contents []byte) {
	if len(contents) > 0 {
		*w = appendSized(append(*w, byte(id)), contents)
	}
}

func (w *sectionWriter) addCustom(name string, contents []byte) {
	w.add(SectionCustom, append(appendSized(nil, name), contents...))
}

// vectorWriter builds a vector whose length is not known beforehand.
type vectorWriter struct {
	count uint32
	bytes []byte
}

// add takes v.bytes with one more element appended.
func (v *vectorWriter) add(extended []byte) { v.count, v.bytes = v.count+1, extended }

// finish returns the vector, or nil if it is empty.
func (v *vectorWriter) finish() []byte {
	if v.count == 0 {
		return nil
	}
	return append(appendU32(nil, v.count), v.bytes...)
}

// encodeVector returns a vector, or nil if it is empty.
func encodeVector[T any](list []T, appendOne func([]byte, T) []byte) []byte {
	if len(list) == 0 {
		return nil
	}
	return appendVector(nil, list, appendOne)
}

func appendVector[T any](b []byte, list []T, appendOne func([]byte, T) []byte) []byte {
	b = appendU32(b, uint32(len(list)))
	for _, element := range list {
		b = appendOne(b, element)
	}
	return b
}

func appendSized[T string | []byte](b []byte, contents T) []byte {
	return append(appendU32(b, uint32(len(contents))), contents...)
}

func appendBool(b []byte, set bool) []byte { return append(b, flagIf(set, 1)) }

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}

func encodeTypes(m *Module) []byte {
	var groups vectorWriter
	for _, group := range m.RecGroups() {
		if len(group) == 1 {
			groups.add(appendSubType(groups.bytes, group[0]))
		} else {
			groups.add(appendVector(append(groups.bytes, formRec), group, appendSubType))
		}
	}
	return groups.finish()
}

func appendSubType(b []byte, t Type) []byte {
	if t.Open || t.HasSuper {
		form := byte(formSubFinal)
		if t.Open {
			form = formSub
		}
		if b = appendBool(append(b, form), t.HasSuper); t.HasSuper {
			b = appendU32(b, t.Super)
		}
	}
	switch t.Form {
	case FormStruct:
		return appendVector(append(b, formStruct), t.Fields, appendField)
	case FormArray:
		return appendField(append(b, formArray), t.Fields[0])
	}
	b = appendVector(append(b, formFunc), t.Params, appendValType)
	return appendVector(b, t.Results, appendValType)
}

func appendField(b []byte, f Field) []byte { return appendBool(appendValType(b, f.Type), f.Mutable) }

func appendLimits(b []byte, limits Limits) []byte {
	b = append(b, flagIf(limits.HasMax, limitsHasMax)|flagIf(limits.Shared, limitsShared)|flagIf(limits.Is64, limits64))
	if b = binary.AppendUvarint(b, limits.Min); limits.HasMax {
		b = binary.AppendUvarint(b, limits.Max)
	}
	return b
}

func appendTagType(b []byte, tag Tag) []byte { return appendU32(append(b, 0), tag.Type) }

func appendTable(b []byte, t Table) []byte {
	if len(t.Init.Code) > 0 {
		b = append(b, tableHasInit, 0)
	}
	return append(appendTableType(b, t), t.Init.Code...)
}

func appendTableType(b []byte, t Table) []byte {
	return appendLimits(appendValType(b, t.Elem), t.Limits)
}

func appendGlobalType(b []byte, g Global) []byte {
	return appendBool(appendValType(b, g.Type), g.Mutable)
}

func (m *Module) appendImport(b []byte, entry Import) []byte {
	b = append(appendSized(appendSized(b, entry.Module), entry.Name), byte(entry.Kind))
	switch entry.Kind {
	case KindFunc:
		return appendU32(b, m.Funcs[entry.Index].Type)
	case KindTable:
		return appendTableType(b, m.Tables[entry.Index])
	case KindTag:
		return appendTagType(b, m.Tags[entry.Index])
	case KindMemory:
		return appendLimits(b, m.Memories[entry.Index].Limits)
	default:
		return appendGlobalType(b, m.Globals[entry.Index])
	}
}

func appendExport(b []byte, e Export) []byte {
	return appendU32(append(appendSized(b, e.Name), byte(e.Kind)), e.Index)
}

func appendLocals(b []byte, runs []LocalRun) []byte {
	return appendVector(b, runs, func(b []byte, run LocalRun) []byte {
		return appendValType(appendU32(b, run.Count), run.Type)
	})
}

func appendElem(b []byte, e Elem) []byte {
	// The shortest forms imply their type: FuncIndices for a list of functions,
	// and funcref for expressions.
	byIndex := len(e.Exprs) == 0 && (e.Type == FuncIndices || e.Type == FuncRef && len(e.Funcs) > 0)
	var form byte
	switch {
	case e.Mode == Passive:
		form = segmentInactive
	case e.Mode == Declarative:
		form = segmentInactive | segmentExplicit
	case e.Table != 0 || !byIndex && e.Type != FuncRef:
		form = segmentExplicit
	}
	b = append(b, form|flagIf(!byIndex, segmentExprs))
	if form == segmentExplicit {
		b = appendU32(b, e.Table)
	}
	if e.Mode == Active {
		b = append(b, e.Offset.Code...)
	}
	if byIndex {
		if form != 0 {
			b = append(b, elemKindFunc)
		}
		return appendVector(b, e.Funcs, appendU32)
	}
	if form != 0 {
		b = appendValType(b, e.Type)
	}
	b = appendU32(b, uint32(e.Len()))
	for _, function := range e.Funcs {
		b = append(b, NewExpr(Instr{Op: OpRefFunc, Index: function}).Code...)
	}
	for _, x := range e.Exprs {
		b = append(b, x.Code...)
	}
	return b
}

func appendData(b []byte, data Data) []byte {
	switch {
	case data.Mode != Active:
		b = append(b, segmentInactive)
	case data.Memory != 0:
		b = append(appendU32(append(b, segmentExplicit), data.Memory), data.Offset.Code...)
	default:
		b = append(append(b, 0), data.Offset.Code...)
	}
	return appendSized(b, data.Bytes)
}
