package fromwasm

import (
	"sort"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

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
		end := t.body.denseLocals
		for _, run := range fn.Locals {
			end += run.Count
			t.sparse.ends = append(t.sparse.ends, end)
		}
		return
	}
	for _, run := range fn.Locals {
		typ := typeOf(run.Type)
		for range run.Count {
			// A variable is zero at the entry, but an inlined body may run again.
			if local := t.declareLocal(typ); len(t.callers) > 0 {
				t.b.Set(local, t.f.Const(typ, 0))
			}
		}
	}
}

func (t *Translator) declareLocal(typ ssa.Type) ssa.Var {
	local := t.b.NewVar(typ)
	t.body.firstLocal = local - ssa.Var(t.body.denseLocals)
	t.body.denseLocals++
	return local
}

func (t *Translator) local(index uint32) ssa.Var {
	if index < t.body.denseLocals {
		return t.body.firstLocal + ssa.Var(index)
	}
	return t.sparseLocal(index)
}

func (t *Translator) sparseLocal(index uint32) ssa.Var {
	local, found := t.sparse.vars[index]
	if !found {
		run := sort.Search(len(t.sparse.ends), func(i int) bool { return t.sparse.ends[i] > index })
		local = t.b.NewVar(typeOf(t.body.fn.Locals[run].Type))
		t.sparse.vars[index] = local
	}
	return local
}
