package wasm

import (
	"fmt"
	"slices"
	"sort"
)

// exprValidator type-checks one expression after another, reusing its stacks.
// It follows the algorithm in the specification's appendix. Errors stick in the
// Reader, which then yields no more instructions.
type exprValidator struct {
	*moduleValidator
	Reader
	in Instr

	operands []ValType
	frames   []frame
	floor    int // the innermost frame's height

	callValues int // passed and returned so far

	// A few bytes can declare very many locals. So that the work stays in
	// proportion to the code, only the first are spelled out in nearLocals; the
	// rest are searched for in localRuns.
	params     []ValType
	nearLocals []ValType
	localRuns  []localRunEnd
}

// anyType is an operand that unreachable code takes from nowhere.
const anyType ValType = 0

type frame struct {
	FuncType
	height      int
	op          Opcode
	unreachable bool
	checkedBy   int // the position of the last br_table that checked this target
}

type localRunEnd struct {
	end uint64 // one more than the run's last index, not counting parameters
	typ ValType
}

// matches reports whether a value of type got can be used as a want. It is the
// one place that subtyping would change.
func matches(got, want ValType) bool { return got == want || got == anyType }

// labelTypes returns what a branch to the frame carries.
func (f *frame) labelTypes() []ValType {
	if f.op == OpLoop {
		return f.Params
	}
	return f.Results
}

func (v *exprValidator) function(f *Func) *Error {
	if f.Imported {
		return nil
	}
	t := v.m.Types[f.Type]
	v.begin(f.Body, t.Results)
	v.declareLocals(t.Params, f)
	for len(v.frames) > 0 && v.Next(&v.in) {
		v.instruction()
	}
	return v.finish()
}

func (v *exprValidator) begin(x Expr, results []ValType) {
	v.Reader = NewReader(x)
	v.operands, v.floor, v.callValues = v.operands[:0], 0, 0
	v.frames = append(v.frames[:0], frame{FuncType: FuncType{Results: results}, op: OpBlock})
}

func (v *exprValidator) finish() *Error {
	if len(v.frames) > 0 {
		v.missingEnd()
	}
	v.expectNoMore()
	return v.err
}

func (v *exprValidator) declareLocals(params []ValType, f *Func) {
	v.params, v.nearLocals, v.localRuns = params, v.nearLocals[:0], v.localRuns[:0]
	var end uint64
	for _, run := range f.Locals {
		end += uint64(run.Count)
		v.localRuns = append(v.localRuns, localRunEnd{end, run.Type})
		for near := int(min(end, uint64(len(f.Body.Code)))); len(v.nearLocals) < near; {
			v.nearLocals = append(v.nearLocals, run.Type)
		}
	}
}

// local returns the type of the local that the current instruction names.
func (v *exprValidator) local() ValType {
	index := uint64(v.in.Index)
	if index < uint64(len(v.params)) {
		return v.params[index]
	}
	index -= uint64(len(v.params))
	if index < uint64(len(v.nearLocals)) {
		return v.nearLocals[index]
	}
	run := sort.Search(len(v.localRuns), func(i int) bool { return index < v.localRuns[i].end })
	if run == len(v.localRuns) {
		v.errorf("unknown local %d in %s", v.in.Index, v.in.Op)
		return anyType
	}
	return v.localRuns[run].typ
}

func (v *exprValidator) errorf(format string, args ...any) {
	if v.err == nil {
		v.fail(v.in.Offset, invalid(format, args...))
	}
}

func (v *exprValidator) mismatch(format string, args ...any) {
	v.errorf("type mismatch: %s: %s", v.in.Op, fmt.Sprintf(format, args...))
}

func (v *exprValidator) top() *frame { return &v.frames[len(v.frames)-1] }

func (v *exprValidator) push(t ValType) {
	v.operands = append(v.operands, t)
	if len(v.operands) > MaxOperands {
		v.fail(v.in.Offset, LimitError("values on the operand stack", MaxOperands+1, MaxOperands))
	}
}

func (v *exprValidator) pushAll(types []ValType) {
	for _, t := range types {
		v.push(t)
	}
}

// popAny pops an operand of whatever type.
func (v *exprValidator) popAny() ValType {
	n := len(v.operands)
	if n == v.floor {
		if !v.top().unreachable {
			v.mismatch("an operand is missing")
		}
		return anyType
	}
	t := v.operands[n-1]
	v.operands = v.operands[:n-1]
	return t
}

// pop pops operands of the given types, the last on top.
func (v *exprValidator) pop(want ...ValType) {
	rest := len(v.operands) - len(want)
	if rest < v.floor || !slices.Equal(v.operands[rest:], want) {
		v.check(want)
		rest = max(rest, v.floor)
	}
	v.operands = v.operands[:rest]
}

// check is pop without the popping.
func (v *exprValidator) check(want []ValType) {
	have := v.operands[max(len(v.operands)-len(want), v.floor):]
	missing := len(want) - len(have)
	if missing > 0 && !v.top().unreachable {
		v.mismatch("the stack holds %s, want %s", operandList(have), operandList(want))
		return
	}
	for i, got := range have {
		if !matches(got, want[missing+i]) {
			v.mismatch("operand %d is %s, want %s", missing+i+1, got, want[missing+i])
			return
		}
	}
}

// operandList describes the top of a stack, however deep it is.
func operandList(types []ValType) string {
	const shown = 8
	if len(types) > shown {
		return fmt.Sprintf("%d values that end in %s", len(types), typeList(types[len(types)-shown:]))
	}
	return typeList(types)
}

func (v *exprValidator) enter(op Opcode, t FuncType) {
	if len(v.frames) > MaxNesting {
		v.fail(v.in.Offset, nestingError())
	}
	v.floor = len(v.operands)
	v.frames = append(v.frames, frame{FuncType: t, height: v.floor, op: op})
	v.pushAll(t.Params)
}

// leave closes the innermost frame, whose results must be all that it holds.
func (v *exprValidator) leave() frame {
	f := *v.top()
	if held := v.operands[v.floor:]; len(held) > len(f.Results) {
		v.mismatch("the stack holds %s, want %s", operandList(held), operandList(f.Results))
	}
	v.check(f.Results)
	v.operands, v.frames = v.operands[:v.floor], v.frames[:len(v.frames)-1]
	if len(v.frames) > 0 {
		v.floor = v.top().height
	}
	return f
}

func (v *exprValidator) becomeUnreachable() {
	v.operands = v.operands[:v.floor]
	v.top().unreachable = true
}

// label returns the frame at depth. For a bad depth it fails and returns any.
func (v *exprValidator) label(depth uint32) *frame {
	if uint64(depth) >= uint64(len(v.frames)) {
		v.errorf("unknown label %d in %s: the outermost is %d", depth, v.in.Op, len(v.frames)-1)
		return v.top()
	}
	return &v.frames[len(v.frames)-1-int(depth)]
}
