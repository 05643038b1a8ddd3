package wasm

import "sort"

// localTypes knows the locals of the function being checked.
//
// A few bytes can declare very many locals. So that the work stays in proportion
// to the code, only the first are spelled out in near; the rest are searched for.
type localTypes struct {
	params []ValType
	near   []ValType // by index, parameters included
	runs   []localRunEnd

	// A local without a default may be read only where it has been set. assigned
	// lists those that are, in order, and a block's end forgets its own.
	isAssigned map[uint32]bool
	assigned   []uint32
}

type localRunEnd struct {
	end uint64 // one more than the run's last index
	typ ValType
}

func (v *exprValidator) declareLocals(params []ValType, f *Func) {
	l, spelledOut := &v.locals, len(f.Body.Code)
	l.params, l.runs = params, l.runs[:0]
	l.near = append(l.near[:0], params[:min(len(params), spelledOut)]...)
	end := uint64(len(params))
	for _, run := range f.Locals {
		if err := v.knownType(run.Type); err != nil {
			v.fail(f.Body.Offset, err)
		}
		end += uint64(run.Count)
		l.runs = append(l.runs, localRunEnd{end, run.Type})
		for near := int(min(end, uint64(spelledOut))); len(l.near) < near; {
			l.near = append(l.near, run.Type)
		}
	}
}

// local returns the type of the local that the current instruction names.
func (v *exprValidator) local() ValType {
	if int64(v.in.Index) < int64(len(v.locals.near)) {
		return v.locals.near[v.in.Index]
	}
	return v.distantLocal()
}

func (v *exprValidator) distantLocal() ValType {
	l, index := &v.locals, uint64(v.in.Index)
	if index < uint64(len(l.params)) {
		return l.params[index]
	}
	run := sort.Search(len(l.runs), func(i int) bool { return index < l.runs[i].end })
	if run == len(l.runs) {
		v.errorf("unknown local %d in %s", v.in.Index, v.in.Op)
		return anyType
	}
	return l.runs[run].typ
}

func (l *localTypes) hasValue(index uint32) bool {
	return uint64(index) < uint64(len(l.params)) || l.isAssigned[index]
}

func (l *localTypes) assign(index uint32) {
	if l.hasValue(index) {
		return
	}
	if l.isAssigned == nil {
		l.isAssigned = map[uint32]bool{}
	}
	l.isAssigned[index], l.assigned = true, append(l.assigned, index)
}

// forget undoes all assignments but the first keep.
func (l *localTypes) forget(keep int) {
	for _, index := range l.assigned[keep:] {
		delete(l.isAssigned, index)
	}
	l.assigned = l.assigned[:keep]
}
