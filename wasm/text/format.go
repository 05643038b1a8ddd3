package text

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// Format prints a module, one instruction to a line. It need not be valid. The
// text reads back as the same module, but for custom sections and the names of
// functions that share one.
func Format(m *wasm.Module) string {
	p := printer{m: m, funcIDs: funcIDs(m)}
	p.printf("(module")
	if m.Name != "" {
		p.printf(" %s", formatID(m.Name))
	}
	p.types()
	for _, entry := range m.Imports {
		p.printf("\n  (import %s %s (%s))", formatString(entry.Module), formatString(entry.Name), p.declaration(entry.Kind, int(entry.Index)))
	}
	for i, t := range m.Tables {
		if !t.Imported {
			p.printf("\n  (%s)", strings.TrimSpace(p.declaration(wasm.KindTable, i)+" "+p.constantExpr(t.Init)))
		}
	}
	for i, memory := range m.Memories {
		if !memory.Imported {
			p.printf("\n  (%s)", p.declaration(wasm.KindMemory, i))
		}
	}
	for i, tag := range m.Tags {
		if !tag.Imported {
			p.printf("\n  (%s)", p.declaration(wasm.KindTag, i))
		}
	}
	for i, g := range m.Globals {
		if !g.Imported {
			p.printf("\n  (%s %s)", p.declaration(wasm.KindGlobal, i), p.constantExpr(g.Init))
		}
	}
	for _, e := range m.Exports {
		index := strconv.FormatUint(uint64(e.Index), 10)
		if e.Kind == wasm.KindFunc {
			index = p.funcRef(e.Index)
		}
		p.printf("\n  (export %s (%s %s))", formatString(e.Name), e.Kind, index)
	}
	if m.HasStart {
		p.printf("\n  (start %s)", p.funcRef(m.Start))
	}
	for i := range m.Elems {
		p.elem(i)
	}
	for i := range m.Funcs {
		if !m.Funcs[i].Imported {
			p.function(i)
		}
	}
	for i, data := range m.Datas {
		p.printf("\n  (data (;%d;)", i)
		if data.Mode == wasm.Active {
			p.activeSegment(wasm.KindMemory, data.Memory, data.Offset)
		}
		p.printf(" %s)", formatString(data.Bytes))
	}
	p.printf(")\n")
	return p.out.String()
}

type printer struct {
	out     strings.Builder
	m       *wasm.Module
	funcIDs []string // empty where a function goes by its number
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(&p.out, format, args...) }

func funcIDs(m *wasm.Module) []string {
	ids, taken := make([]string, len(m.Funcs)), map[string]bool{"": true}
	for i := range m.Funcs {
		if name := m.Funcs[i].Name; !taken[name] {
			ids[i], taken[name] = formatID(name), true
		}
	}
	return ids
}

func formatID(name string) string {
	for i := range len(name) {
		if !isIDChar[name[i]] {
			return "$" + formatString(name)
		}
	}
	return "$" + name
}

func (p *printer) funcRef(index uint32) string {
	if uint64(index) < uint64(len(p.funcIDs)) && p.funcIDs[index] != "" {
		return p.funcIDs[index]
	}
	return strconv.FormatUint(uint64(index), 10)
}

// declaration gives an entry's keyword, index and type.
func (p *printer) declaration(kind wasm.Kind, i int) string {
	head := fmt.Sprintf("%s (;%d;) ", kind, i)
	switch m := p.m; kind {
	case wasm.KindFunc:
		if p.funcIDs[i] != "" {
			head += p.funcIDs[i] + " "
		}
		return head + p.typeUse(m.Funcs[i].Type)
	case wasm.KindTable:
		return head + formatLimits(m.Tables[i].Limits) + " " + m.Tables[i].Elem.String()
	case wasm.KindTag:
		return head + p.typeUse(m.Tags[i].Type)
	case wasm.KindMemory:
		return head + formatLimits(m.Memories[i].Limits)
	default:
		if m.Globals[i].Mutable {
			return head + "(mut " + m.Globals[i].Type.String() + ")"
		}
		return head + m.Globals[i].Type.String()
	}
}

func (p *printer) types() {
	for first, group := range p.m.RecGroups() {
		if len(group) == 1 {
			p.printf("\n  (type (;%d;) %s)", first, formatType(&group[0]))
			continue
		}
		p.printf("\n  (rec")
		for i := range group {
			p.printf("\n    (type (;%d;) %s)", int(first)+i, formatType(&group[i]))
		}
		p.printf(")")
	}
}

func formatType(t *wasm.Type) string {
	var text strings.Builder
	text.WriteString("(" + t.Form.String() + formatSignature(t.FuncType))
	for _, field := range t.Fields {
		if t.Form == wasm.FormArray {
			text.WriteString(" " + field.String())
		} else {
			text.WriteString(" (field " + field.String() + ")")
		}
	}
	text.WriteString(")")
	switch {
	case t.Open && t.HasSuper:
		return fmt.Sprintf("(sub %d %s)", t.Super, &text)
	case t.Open:
		return fmt.Sprintf("(sub %s)", &text)
	case t.HasSuper:
		return fmt.Sprintf("(sub final %d %s)", t.Super, &text)
	}
	return text.String()
}

func (p *printer) typeUse(index uint32) string {
	use := fmt.Sprintf("(type %d)", index)
	if uint64(index) < uint64(len(p.m.Types)) {
		use += formatSignature(p.m.Types[index].FuncType)
	}
	return use
}

func formatSignature(t wasm.FuncType) string {
	return formatTypes("param", t.Params) + formatTypes("result", t.Results)
}

func formatTypes(keyword string, types []wasm.ValType) string {
	if len(types) == 0 {
		return ""
	}
	words := []string{" (" + keyword}
	for _, t := range types {
		words = append(words, t.String())
	}
	return strings.Join(words, " ") + ")"
}

func formatLimits(limits wasm.Limits) string {
	text := strconv.FormatUint(limits.Min, 10)
	if limits.Is64 {
		text = "i64 " + text
	}
	if limits.HasMax {
		text += " " + strconv.FormatUint(limits.Max, 10)
	}
	if limits.Shared {
		text += " shared"
	}
	return text
}

func (p *printer) activeSegment(kind wasm.Kind, target uint32, offset wasm.Expr) {
	if target != 0 {
		p.printf(" (%s %d)", kind, target)
	}
	p.printf(" (offset %s)", p.constantExpr(offset))
}

func (p *printer) elem(i int) {
	e := &p.m.Elems[i]
	p.printf("\n  (elem (;%d;)", i)
	switch e.Mode {
	case wasm.Active:
		p.activeSegment(wasm.KindTable, e.Table, e.Offset)
	case wasm.Declarative:
		p.printf(" declare")
	}
	funcForm := " (ref.func %s)"
	if e.Type == wasm.FuncIndices && len(e.Exprs) == 0 {
		p.printf(" func")
		funcForm = " %s"
	} else {
		p.printf(" %s", e.Type)
	}
	for _, function := range e.Funcs {
		p.printf(funcForm, p.funcRef(function))
	}
	for _, x := range e.Exprs {
		p.printf(" (item %s)", p.constantExpr(x))
	}
	p.printf(")")
}
