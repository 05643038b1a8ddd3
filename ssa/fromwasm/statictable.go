package fromwasm

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/wasm"
)

// tableInfo says which of its two forms a table takes. It may take both.
type tableInfo struct {
	// static, for an unshared table that nothing writes, serves its calls.
	static *staticTable
	// dynamic tables have an abi.Table of references.
	dynamic bool
}

// staticTable is read-only data: a code address and a type id for each element.
// Both are 0 for null. The address is absolute, or in a library relative to its field.
type staticTable struct {
	symbol  string
	entries []uint32 // a function, or noNode
	// members has a site for each function among the entries. They are in order of
	// type id, so that every group is a slice of them.
	members []site
	hasNull bool
}

const (
	staticEntryCode   = 0
	staticEntryTypeID = 4
	staticEntryShift  = 3

	// spareStaticEntries bounds the nulls that a table may add to the file.
	spareStaticEntries = 1 << 14
)

// planTables chooses the static tables, and points each indirect call at the
// group of functions that it can reach.
func (u *Unit) planTables(uses *usage) {
	m := u.module
	u.tables = make([]tableInfo, len(m.Tables))
	if u.options.Closed || u.options.Library != nil {
		u.findStaticTables(uses)
	}
	for i := range u.tables {
		u.tables[i].dynamic = u.tables[i].static == nil || uses.tables[i]&tableRead != 0
	}
	for _, export := range m.Exports {
		if export.Kind == wasm.KindTable && !u.options.Command && u.options.Library == nil {
			u.tables[export.Index].dynamic = true
		}
	}

	u.listMembers()
	type groupKey struct{ table, typeID uint32 }
	groups := map[groupKey]uint32{}
	for i := range m.Funcs {
		for j := range u.nodes[i].sites {
			call := &u.nodes[i].sites[j]
			if !call.indirect {
				continue
			}
			if call.table == noTable || u.tables[call.table].static == nil {
				call.target, u.nodes[i].summary = noNode, unknownCallee
				continue
			}
			key := groupKey{call.table, u.typeIDs[call.typ]}
			if _, found := groups[key]; !found {
				groups[key] = u.addGroup(u.tables[call.table].static, call.typ)
			}
			call.target = groups[key]
		}
	}
}

func (u *Unit) findStaticTables(uses *usage) {
	m := u.module
	spare := uint64(spareStaticEntries)
	for i := range m.Elems {
		spare += uint64(m.Elems[i].Len())
	}
	for i, table := range m.Tables {
		if size := table.Limits.Min; m.Top(table.Elem.Heap()) == wasm.HeapFunc && uses.tables[i]&tableWritten == 0 && size <= spare {
			spare -= size
			initial := staticEntry(u.initialElement(&table))
			u.tables[i].static = &staticTable{symbol: u.numbered("table", uint32(i)), entries: slices.Repeat([]uint32{initial}, int(size))}
		}
	}
	for i := range m.Elems {
		elem := &m.Elems[i]
		if elem.Mode != wasm.Active || u.tables[elem.Table].static == nil {
			continue
		}
		entries, offset := u.tables[elem.Table].static.entries, u.evaluate(elem.Offset).bits()
		if size := uint64(len(entries)); offset > size || uint64(elem.Len()) > size-offset {
			u.tables[elem.Table].static = nil // instantiation will trap
			continue
		}
		for j := range elem.Len() {
			entries[int(offset)+j] = staticEntry(u.element(elem, j))
		}
	}
}

// staticEntry takes a function or null, which is all that a module without
// imported globals can put in a table of functions.
func staticEntry(value constant) uint32 {
	if value.kind == funcConstant {
		return value.index
	}
	return noNode
}

// listMembers gives each static table its members and hasNull.
func (u *Unit) listMembers() {
	lastTable := make([]uint32, len(u.module.Funcs)) // plus one: where each was last seen
	for i := range u.tables {
		table := u.tables[i].static
		if table == nil {
			continue
		}
		for _, index := range table.entries {
			if index == noNode {
				table.hasNull = true
			} else if lastTable[index] != uint32(i+1) {
				lastTable[index] = uint32(i + 1)
				table.members = append(table.members, site{target: index, indirect: true})
			}
		}
		slices.SortStableFunc(table.members, func(x, y site) int { return cmp.Compare(u.funcTypeID(x.target), u.funcTypeID(y.target)) })
	}
}

// addGroup adds a node for the members of a table that are of a type or its
// subtypes, or returns noNode if there are none.
func (u *Unit) addGroup(table *staticTable, typeIndex uint32) uint32 {
	before := func(id uint32) int {
		return sort.Search(len(table.members), func(i int) bool { return u.funcTypeID(table.members[i].target) >= id })
	}
	members := table.members[before(u.typeIDs[typeIndex]):before(u.lastSubtype[typeIndex]+1)]
	if len(members) == 0 {
		return noNode
	}
	u.nodes = append(u.nodes, node{sites: members})
	return uint32(len(u.nodes) - 1)
}

func (u *Unit) funcTypeID(index uint32) uint32 { return u.typeIDs[u.module.Funcs[index].Type] }

// emitStaticTables leaves out the code of functions that no call can reach:
// every call that comes to such an entry fails its type check.
func (u *Unit) emitStaticTables() {
	kind := obj.Abs32
	if u.options.Library != nil {
		kind = obj.Rel32
	}
	for _, info := range u.tables {
		if info.static == nil {
			continue
		}
		entries := info.static.entries
		symbol := u.addReadOnly(info.static.symbol, make([]byte, len(entries)<<staticEntryShift))
		for i, index := range entries {
			if index == noNode {
				continue
			}
			at := uint32(i) << staticEntryShift
			binary.LittleEndian.PutUint32(symbol.Bytes[at+staticEntryTypeID:], u.funcTypeID(index))
			if code := u.nodes[index].symbol; code != "" {
				symbol.Relocs = append(symbol.Relocs, obj.Reloc{Target: code, Offset: at + staticEntryCode, Kind: kind})
			}
		}
	}
}
