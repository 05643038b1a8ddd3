package wasm

import "math"

// Flags that start a table's or a memory's limits.
const (
	limitsHasMax = 1 << iota
	limitsShared
	limits64
	limitsPageSize
)

// Flags that start a segment.
const (
	segmentInactive = 1 << iota
	segmentExplicit // active: it names its table or memory; inactive: declarative
	segmentExprs    // its elements are expressions
)

const (
	tableHasInit = 0x40
	elemKindFunc = 0
)

// vector reads a vector within an entry. An empty one is nil.
func vector[T any](d *decoder, what string, limit int, read func() T) []T {
	n := d.count(what, 0, limit)
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := 0; i < n && d.err == nil; i++ {
		list[i] = read()
	}
	return list
}

func (d *decoder) importEntry() Import {
	m, start := d.m, d.offset()
	entry := Import{Module: d.name(), Name: d.name(), Kind: d.kind("import")}
	var section Section
	switch entry.Kind {
	case KindFunc:
		section = SectionFunction
		m.Funcs = append(m.Funcs, Func{Type: d.u32(), Imported: true})
	case KindTable:
		section = SectionTable
		if len(m.Tables) == MaxTables {
			d.fail(start, LimitError("tables", MaxTables+1, MaxTables))
		}
		m.Tables = append(m.Tables, Table{Elem: d.refType(), Limits: d.limits(KindTable), Imported: true})
	case KindMemory:
		section = SectionMemory
		if len(m.Memories) == MaxMemories {
			d.fail(start, LimitError("memories", MaxMemories+1, MaxMemories))
		}
		m.Memories = append(m.Memories, Memory{Limits: d.limits(KindMemory), Imported: true})
	case KindTag:
		section = SectionTag
		m.Tags = append(m.Tags, Tag{Type: d.tagType(), Imported: true})
	case KindGlobal:
		section = SectionGlobal
		m.Globals = append(m.Globals, Global{Type: d.valType(), Mutable: d.mutability(), Imported: true})
	}
	entry.Index = uint32(len(m.entryOffsets[section]))
	m.entryOffsets[section] = append(m.entryOffsets[section], start)
	return entry
}

func (d *decoder) export() Export {
	return Export{Name: d.name(), Kind: d.kind("export"), Index: d.u32()}
}

func (d *decoder) kind(of string) Kind {
	start := d.offset()
	kind := Kind(d.byte())
	if kind == KindTag && !d.allows(Exceptions) {
		d.needs(start, Exceptions, "malformed "+of+" kind: a tag")
	} else if kind > KindTag {
		d.malformed(start, "malformed %s kind %d", of, uint8(kind))
	}
	return kind
}

func (d *decoder) tagType() uint32 {
	d.zeroByte("a tag's attribute")
	return d.u32()
}

func (d *decoder) table() Table {
	if d.peek() != tableHasInit {
		return Table{Elem: d.refType(), Limits: d.limits(KindTable)}
	}
	d.require(d.offset(), FunctionReferences, "a table with an initial value")
	d.byte()
	d.zeroByte("a table with an initial value")
	return Table{Elem: d.refType(), Limits: d.limits(KindTable), Init: d.expr()}
}

func (d *decoder) memory() Memory { return Memory{Limits: d.limits(KindMemory)} }

func (d *decoder) limits(of Kind) Limits {
	start := d.offset()
	flags := d.byte()
	known := byte(limitsHasMax | limits64)
	if of == KindMemory {
		known |= limitsShared | limitsPageSize
	}
	if flags&^known != 0 {
		d.malformed(start, "malformed limits flags %#02x, want only the bits of %#02x", flags, known)
	}
	limits := Limits{HasMax: flags&limitsHasMax != 0, Is64: flags&limits64 != 0, Shared: flags&limitsShared != 0}
	if limits.Is64 {
		d.require(start, Memory64, "a "+of.String()+" with 64-bit indices")
	}
	if limits.Shared {
		d.require(start, Threads, "a shared memory")
	}
	if flags&limitsPageSize != 0 {
		d.require(start, CustomPageSizes, "a memory with its own page size")
	}
	if limits.Min = d.size(); limits.HasMax {
		limits.Max = d.size()
	}
	return limits
}

func (d *decoder) global() Global {
	return Global{Type: d.valType(), Mutable: d.mutability(), Init: d.expr()}
}

func (d *decoder) mutability() bool {
	start := d.offset()
	b := d.byte()
	if b > 1 {
		d.malformed(start, "malformed mutability %d, want 0 or 1", b)
	}
	return b == 1
}

// expr reads a constant expression, whose length only its instructions tell.
func (d *decoder) expr() Expr {
	start := d.pos
	d.skipExpr()
	return Expr{Code: d.data[start:d.pos:d.pos], Offset: uint32(start)}
}

func (d *decoder) elem() Elem {
	start := d.offset()
	flags := d.u32()
	if flags >= segmentExprs<<1 {
		d.malformed(start, "malformed elements segment kind %d", flags)
	}
	e := Elem{Type: FuncRef}
	form := flags &^ segmentExprs
	switch form {
	case segmentInactive:
		e.Mode = Passive
	case segmentInactive | segmentExplicit:
		e.Mode = Declarative
	case segmentExplicit:
		e.Table = d.u32()
		fallthrough
	default:
		e.Offset = d.expr()
	}
	const what = "elements in a segment"
	if flags&segmentExprs != 0 {
		if form != 0 {
			e.Type = d.refType()
		}
		e.Exprs = vector(d, what, MaxElements, d.expr)
		return e
	}
	if start := d.offset(); form != 0 && d.byte() != elemKindFunc {
		d.malformed(start, "malformed element kind, want 0 for functions")
	}
	e.Type, e.Funcs = FuncIndices, vector(d, what, MaxElements, d.u32)
	return e
}

func (d *decoder) dataSegment() (data Data) {
	start := d.offset()
	switch flags := d.u32(); flags {
	case segmentInactive:
		data.Mode = Passive
	case segmentExplicit:
		data.Memory = d.u32()
		fallthrough
	case 0:
		data.Offset = d.expr()
	default:
		d.malformed(start, "malformed data segment kind %d", flags)
	}
	data.Bytes = d.sized()
	return data
}

func (d *decoder) code() {
	section, start := d.place, d.offset()
	d.m.codeOffset = start
	funcs := d.m.Funcs[d.importedFuncs:]
	if n := d.u32(); uint64(n) != uint64(len(funcs)) {
		d.malformed(start, "function and code section have inconsistent lengths: %d and %d", len(funcs), n)
	}
	d.bodyStarts = make([]uint32, len(funcs))
	for i := 0; i < len(funcs) && d.err == nil; i++ {
		d.place = entryPlace(SectionCode, d.importedFuncs+i)
		size := d.count("bytes in a function", 0, MaxBodySize)
		d.bodyStarts[i] = d.offset()
		rest := d.data
		d.data = rest[:d.pos+size]
		funcs[i].Locals = d.locals()
		funcs[i].Body = Expr{Offset: d.offset()}
		funcs[i].Body.Code = d.bytes(uint32(d.left()))
		if d.err == nil {
			d.data = rest
		}
	}
	if d.err == nil {
		d.place = section
	}
}

func (d *decoder) locals() []LocalRun {
	start := d.offset()
	var total int64
	runs := vector(d, "declarations of locals", MaxLocals, func() LocalRun {
		run := LocalRun{Count: d.u32(), Type: d.valType()}
		total += int64(run.Count)
		return run
	})
	if total > math.MaxUint32 {
		d.malformed(start, "too many locals: %d", total)
	} else if total > MaxLocals {
		d.fail(start, LimitError("locals in a function", total, MaxLocals))
	}
	return runs
}
