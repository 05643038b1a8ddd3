package source

import (
	"cmp"
	"debug/dwarf"
	"math"
	"slices"
)

const (
	// maxInlineDepth is far more than producers reach. Deeper scopes are left out.
	maxInlineDepth = 200
	// maxNameHops allows an inlined copy, its definition and its declaration.
	maxNameHops = 4
)

// extent is a range of offsets that belongs to a scope.
type extent struct {
	start, end uint32
	depth      int
	scope      *Scope
}

// enclosing is the innermost function around an entry, and how deeply it is inlined.
type enclosing struct {
	scope *Scope
	depth int
}

// names holds an entry's names, or where to look for them.
type names struct {
	name, mangled string
	origin        dwarf.Offset
}

func (u *unit) readScopes() {
	entries, finder := u.data.Reader(), nameFinder{unit: u, entries: u.data.Reader(), known: map[dwarf.Offset]names{}}
	entries.Seek(u.entry.Offset)
	var open []enclosing // one for each entry whose children are being read
	for {
		entry, err := entries.Next()
		if entry == nil || err != nil || !u.spend(entrySize(entry)) {
			return
		}
		var around enclosing
		if len(open) > 0 {
			if entry.Tag == dwarf.TagCompileUnit {
				return
			}
			around = open[len(open)-1]
		}
		switch entry.Tag {
		case 0:
			open = open[:len(open)-1]
		case dwarf.TagSubprogram:
			around = u.addScope(entry, enclosing{}, &finder)
		case dwarf.TagInlinedSubroutine:
			if around.scope != nil && around.depth < maxInlineDepth {
				around = u.addScope(entry, around, &finder)
			}
		}
		if entry.Children {
			open = append(open, around)
		}
		if len(open) == 0 {
			return
		}
	}
}

// addScope records a function's ranges. If it has none, the result is empty.
func (u *unit) addScope(entry *dwarf.Entry, around enclosing, finder *nameFinder) (own enclosing) {
	ranges, err := u.data.Ranges(entry)
	if err != nil || !u.spend(rowCost*len(ranges)) {
		return own
	}
	for _, r := range ranges {
		start, startsInCode := u.offset(r[0])
		end, endsInCode := u.offset(r[1])
		if !startsInCode || !endsInCode || start >= end {
			continue
		}
		if own.scope == nil {
			found := finder.resolve(namesOf(entry))
			own = enclosing{&Scope{Name: found.name, Mangled: found.mangled, Parent: around.scope, Call: u.callSite(entry)}, around.depth + 1}
		}
		u.extents = append(u.extents, extent{start, end, own.depth, own.scope})
	}
	return own
}

func (u *unit) callSite(entry *dwarf.Entry) Location {
	file, ok := entry.Val(dwarf.AttrCallFile).(int64)
	line, _ := entry.Val(dwarf.AttrCallLine).(int64)
	if !ok || file < 0 || file >= int64(len(u.files)) || u.files[file] == nil {
		return Location{}
	}
	return Location{u.files[file], uint32(line)}
}

func namesOf(entry *dwarf.Entry) (n names) {
	n.name, _ = entry.Val(dwarf.AttrName).(string)
	n.mangled, _ = entry.Val(dwarf.AttrLinkageName).(string)
	origin, _ := entry.Val(dwarf.AttrAbstractOrigin).(dwarf.Offset)
	declaration, _ := entry.Val(dwarf.AttrSpecification).(dwarf.Offset)
	n.origin = cmp.Or(origin, declaration)
	return n
}

// nameFinder follows references to the entries that hold names.
type nameFinder struct {
	*unit
	entries *dwarf.Reader
	known   map[dwarf.Offset]names
}

func (f *nameFinder) resolve(n names) names {
	for hops := 0; n.origin != 0 && hops < maxNameHops; hops++ {
		more, ok := f.known[n.origin]
		if !ok {
			f.entries.Seek(n.origin)
			if entry, err := f.entries.Next(); entry != nil && err == nil && f.spend(entrySize(entry)) {
				more = namesOf(entry)
			}
			f.known[n.origin] = more
		}
		n = names{cmp.Or(n.name, more.name), cmp.Or(n.mangled, more.mangled), more.origin}
	}
	return n
}

func entrySize(entry *dwarf.Entry) int {
	size := rowCost
	for _, field := range entry.Field {
		text, _ := field.Val.(string)
		size += rowCost + len(text)
	}
	return size
}

// flatten gives each offset to the innermost extent that holds it.
func flatten(extents []extent) (runs []run[*Scope]) {
	slices.SortStableFunc(extents, func(a, b extent) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.depth, b.depth))
	})
	open := []extent{{end: math.MaxUint32}}
	closeUpTo := func(offset uint32) {
		for last := len(open) - 1; open[last].end <= offset; last-- {
			runs, open = append(runs, run[*Scope]{open[last].end, open[last-1].scope}), open[:last]
		}
	}
	for _, e := range extents {
		closeUpTo(e.start)
		e.end = min(e.end, open[len(open)-1].end)
		runs, open = append(runs, run[*Scope]{e.start, e.scope}), append(open, e)
	}
	closeUpTo(math.MaxUint32 - 1)
	return runs
}
