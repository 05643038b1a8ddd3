package fromwasm

import (
	"sort"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// variablePool hands the variables of finished inlined bodies to later ones.
// Each variable can cost a walk over the function's graph, so their number must
// not grow with the number of calls.
type variablePool struct {
	inUse []local // of the bodies being read, outermost first
	spare [ssa.NumTypes][]ssa.Var
}

type local struct {
	variable ssa.Var
	typ      ssa.Type
}

func (p *variablePool) reset() {
	p.inUse = p.inUse[:0]
	for typ := range p.spare {
		p.spare[typ] = p.spare[typ][:0]
	}
}

// release gives up the variables in use from first onwards.
func (p *variablePool) release(first int) {
	for _, l := range p.inUse[first:] {
		p.spare[l.typ] = append(p.spare[l.typ], l.variable)
	}
	p.inUse = p.inUse[:first]
}

// sparseLocals serves a function that declares more locals than its code could
// mention: a few bytes can declare thousands. Those get variables on first use.
// Such a function is never inlined.
type sparseLocals struct {
	vars map[uint32]ssa.Var
	ends []uint32 // for each run of locals, the index after its last
}

func localCount(fn *wasm.Func) int {
	count := 0
	for _, run := range fn.Locals {
		count += int(run.Count)
	}
	return count
}

func hasDenseLocals(fn *wasm.Func) bool { return localCount(fn) <= len(fn.Body.Code) }

// declareLocals pops the arguments into the first locals.
func (t *Translator) declareLocals(fn *wasm.Func) {
	params := t.unit.signatures[fn.Type].params
	for i, arg := range t.popN(len(params)) {
		t.b.Set(t.declareLocal(params[i]), arg)
	}
	if !hasDenseLocals(fn) {
		t.sparse = sparseLocals{vars: map[uint32]ssa.Var{}}
		end := uint32(len(params))
		for _, run := range fn.Locals {
			end += run.Count
			t.sparse.ends = append(t.sparse.ends, end)
		}
		return
	}
	for _, run := range fn.Locals {
		typ := t.unit.typeOf(run.Type)
		for range run.Count {
			// A variable is zero only at the entry of the outermost function, the first time.
			if variable := t.declareLocal(typ); len(t.callers) > 0 || t.restart.label != 0 {
				t.b.Set(variable, t.f.Const(typ, 0))
			}
		}
	}
}

func (t *Translator) declareLocal(typ ssa.Type) ssa.Var {
	p, l := &t.variables, local{typ: typ}
	if last := len(p.spare[typ]) - 1; last >= 0 {
		l.variable, p.spare[typ] = p.spare[typ][last], p.spare[typ][:last]
	} else {
		l.variable = t.b.NewVar(typ)
	}
	p.inUse = append(p.inUse, l)
	return l.variable
}

func (t *Translator) local(index uint32) ssa.Var {
	if i := t.body.firstLocal + int(index); i < len(t.variables.inUse) {
		return t.variables.inUse[i].variable
	}
	return t.sparseLocal(index)
}

func (t *Translator) sparseLocal(index uint32) ssa.Var {
	variable, found := t.sparse.vars[index]
	if !found {
		run := sort.Search(len(t.sparse.ends), func(i int) bool { return t.sparse.ends[i] > index })
		variable = t.b.NewVar(t.unit.typeOf(t.body.fn.Locals[run].Type))
		t.sparse.vars[index] = variable
	}
	return variable
}
