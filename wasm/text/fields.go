package text

import "github.com/ingot-wasm/ingot/wasm"

// nextIndex returns the index that the next entry of a kind will have.
func (p *parser) nextIndex(kind wasm.Kind) uint32 {
	m := p.m
	return uint32([...]int{len(m.Funcs), len(m.Tables), len(m.Memories), len(m.Globals), len(m.Tags)}[kind])
}

func (p *parser) importField(start int) {
	entry := wasm.Import{Module: p.name(), Name: p.name(), Kind: p.openKind()}
	p.importedEntry(start, entry, p.optionalID().text)
	p.close()
}

// importedEntry takes the type of an import and adds it to the module.
func (p *parser) importedEntry(start int, entry wasm.Import, id string) {
	if p.firstDefinition != "" {
		p.errorf(start, "import after %s: imports must come before all definitions", p.firstDefinition)
	}
	m := p.m
	entry.Index = p.nextIndex(entry.Kind)
	addEntry(p, wasm.SectionImport, &m.Imports, start, entry)
	switch entry.Kind {
	case wasm.KindFunc:
		addEntry(p, wasm.SectionFunction, &m.Funcs, start, wasm.Func{Type: p.typeUse(&namespace{what: "local"}), Name: id, Imported: true})
	case wasm.KindTable:
		table := p.tableType(p.addressType(wasm.KindTable))
		table.Imported = true
		addEntry(p, wasm.SectionTable, &m.Tables, start, table)
	case wasm.KindMemory:
		addEntry(p, wasm.SectionMemory, &m.Memories, start, wasm.Memory{Limits: p.memoryType(p.addressType(wasm.KindMemory)), Imported: true})
	case wasm.KindTag:
		addEntry(p, wasm.SectionTag, &m.Tags, start, wasm.Tag{Type: p.typeUse(&namespace{what: "local"}), Imported: true})
	case wasm.KindGlobal:
		global := p.globalType()
		global.Imported = true
		addEntry(p, wasm.SectionGlobal, &m.Globals, start, global)
	}
}

// fieldHead takes the identifier, exports and import that a function, table,
// memory, global or tag starts with. An import is the whole of its field.
func (p *parser) fieldHead(start int, kind wasm.Kind) (id string, imported bool) {
	id = p.optionalID().text
	for pos := p.tok.pos; p.acceptOpen("export"); pos = p.tok.pos {
		addEntry(p, wasm.SectionExport, &p.m.Exports, pos, wasm.Export{Name: p.name(), Kind: kind, Index: p.nextIndex(kind)})
		p.close()
	}
	if p.acceptOpen("import") {
		entry := wasm.Import{Module: p.name(), Name: p.name(), Kind: kind}
		p.close()
		p.importedEntry(start, entry, id)
		return id, true
	}
	if p.firstDefinition == "" {
		p.firstDefinition = [...]string{"function", "table", "memory", "global", "tag"}[kind]
	}
	return id, false
}

func (p *parser) funcField(start int) {
	id, imported := p.fieldHead(start, wasm.KindFunc)
	if imported {
		return
	}
	p.locals = namespace{what: "local"}
	f := wasm.Func{Name: id, Type: p.typeUse(&p.locals)}
	for _, t := range p.typeLists("local", &p.locals) {
		if n := len(f.Locals); n == 0 || f.Locals[n-1].Type != t {
			f.Locals = append(f.Locals, wasm.LocalRun{Type: t})
		}
		f.Locals[len(f.Locals)-1].Count++
	}
	p.tracing = len(p.m.Funcs) == p.traced
	f.Body = p.expr(false)
	f.Hints = p.hints
	p.locals, p.tracing = namespace{what: "local"}, false
	addEntry(p, wasm.SectionFunction, &p.m.Funcs, start, f)
}

func (p *parser) tableField(start int) {
	if _, imported := p.fieldHead(start, wasm.KindTable); imported {
		return
	}
	var table wasm.Table
	if is64 := p.addressType(wasm.KindTable); p.atRefType() {
		e := wasm.Elem{Type: p.refType(), Table: p.nextIndex(wasm.KindTable), Offset: zeroOffset(is64)}
		p.open("elem")
		if p.tok.kind == tokenOpen {
			e.Exprs = p.elemExprs()
		} else {
			e.Funcs = p.elemFuncs()
		}
		p.close()
		addEntry(p, wasm.SectionElem, &p.m.Elems, start, e)
		table = wasm.Table{Elem: e.Type, Limits: exactly(e.Len(), is64)}
	} else if table = p.tableType(is64); p.tok.kind != tokenClose {
		p.require(p.tok.pos, wasm.FunctionReferences, "a table with an initial value")
		table.Init = p.expr(false)
	}
	addEntry(p, wasm.SectionTable, &p.m.Tables, start, table)
}

func (p *parser) memoryField(start int) {
	if _, imported := p.fieldHead(start, wasm.KindMemory); imported {
		return
	}
	var memory wasm.Memory
	if is64 := p.addressType(wasm.KindMemory); p.acceptOpen("data") {
		data := wasm.Data{Memory: p.nextIndex(wasm.KindMemory), Offset: zeroOffset(is64), Bytes: p.strings()}
		p.close()
		addEntry(p, wasm.SectionData, &p.m.Datas, start, data)
		memory.Limits = exactly((len(data.Bytes)+wasm.PageSize-1)/wasm.PageSize, is64)
	} else {
		memory.Limits = p.memoryType(is64)
	}
	addEntry(p, wasm.SectionMemory, &p.m.Memories, start, memory)
}

func zeroOffset(is64 bool) wasm.Expr {
	if is64 {
		return wasm.NewExpr(wasm.Instr{Op: wasm.OpI64Const})
	}
	return wasm.NewExpr(wasm.Instr{Op: wasm.OpI32Const})
}

func exactly(size int, is64 bool) wasm.Limits {
	return wasm.Limits{Min: uint64(size), Max: uint64(size), HasMax: true, Is64: is64}
}

func (p *parser) tagField(start int) {
	if _, imported := p.fieldHead(start, wasm.KindTag); !imported {
		addEntry(p, wasm.SectionTag, &p.m.Tags, start, wasm.Tag{Type: p.typeUse(&namespace{what: "local"})})
	}
}

func (p *parser) globalField(start int) {
	if _, imported := p.fieldHead(start, wasm.KindGlobal); imported {
		return
	}
	global := p.globalType()
	global.Init = p.expr(false)
	addEntry(p, wasm.SectionGlobal, &p.m.Globals, start, global)
}

func (p *parser) exportField(start int) {
	e := wasm.Export{Name: p.name(), Kind: p.openKind()}
	e.Index = p.index(p.space(e.Kind))
	p.close()
	addEntry(p, wasm.SectionExport, &p.m.Exports, start, e)
}

func (p *parser) startField(start int) {
	if p.m.HasStart {
		p.errorf(start, "multiple start sections")
	}
	p.m.Start, p.m.HasStart = p.index(&p.funcs), true
	p.entryStarts[wasm.SectionStart] = []int{start}
}

// segmentTarget takes the table or memory that an active segment may name. A
// bare number is how WebAssembly 1.0 wrote it.
func (p *parser) segmentTarget(kind wasm.Kind) (index uint32, named bool) {
	if p.tok.isUnsigned() {
		return p.index(p.space(kind)), true
	}
	if !p.acceptOpen(kind.String()) {
		return 0, false
	}
	index = p.index(p.space(kind))
	p.close()
	return index, true
}

// wrappedExpr takes "(keyword ...)", or one folded instruction in its place.
func (p *parser) wrappedExpr(keyword string) wasm.Expr {
	if p.tok.kind != tokenOpen {
		p.unexpected("(" + keyword + " ...)")
	}
	if !p.acceptOpen(keyword) {
		return p.expr(true)
	}
	x := p.expr(false)
	p.close()
	return x
}

func (p *parser) elemField(start int) {
	p.optionalID()
	e := wasm.Elem{Type: wasm.FuncIndices, Mode: wasm.Passive}
	if p.acceptWord("declare") {
		e.Mode = wasm.Declarative
	} else if table, named := p.segmentTarget(wasm.KindTable); named || p.tok.kind == tokenOpen && !p.atRefType() {
		e.Mode, e.Table, e.Offset = wasm.Active, table, p.wrappedExpr("offset")
	}
	if p.acceptWord("func") || e.Mode == wasm.Active && (p.tok.isIndex() || p.tok.kind == tokenClose) {
		e.Funcs = p.elemFuncs()
	} else {
		e.Type = p.refType()
		e.Exprs = p.elemExprs()
	}
	addEntry(p, wasm.SectionElem, &p.m.Elems, start, e)
}

func (p *parser) elemFuncs() (funcs []uint32) {
	for p.tok.isIndex() {
		funcs = append(funcs, p.index(&p.funcs))
	}
	return funcs
}

func (p *parser) elemExprs() (exprs []wasm.Expr) {
	for p.tok.kind == tokenOpen {
		exprs = append(exprs, p.wrappedExpr("item"))
	}
	return exprs
}

func (p *parser) dataField(start int) {
	p.optionalID()
	data := wasm.Data{Mode: wasm.Passive}
	if memory, named := p.segmentTarget(wasm.KindMemory); named || p.tok.kind == tokenOpen {
		data = wasm.Data{Mode: wasm.Active, Memory: memory, Offset: p.wrappedExpr("offset")}
	}
	data.Bytes = p.strings()
	addEntry(p, wasm.SectionData, &p.m.Datas, start, data)
}
