package wasm

import (
	"fmt"
	"slices"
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

	locals localTypes

	// Room for lists of types that are not in the module.
	scratch      []ValType
	constantType [1]ValType
}

const (
	// anyType is an operand that unreachable code takes from nowhere.
	anyType ValType = 0
	// anyRefType is such an operand once it is known to be a reference.
	anyRefType = anyType | nonNull
)

type frame struct {
	FuncType
	height      uint32
	assigned    uint32 // how many locals had been assigned on entry
	checkedBy   uint32 // the position of the last br_table that checked this target
	op          Opcode // what began the current arm
	unreachable bool
}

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
	t := &v.m.Types[f.Type]
	v.begin(f.Body, t.Results)
	v.declareLocals(t.Params, f)
	for len(v.frames) > 0 && v.Next(&v.in) {
		v.instruction()
	}
	return v.finish()
}

func (v *exprValidator) begin(x Expr, results []ValType) {
	v.cursor = cursor{data: x.Code, base: x.Offset, featureGate: featureGate{v.features.disabled, v.used}}
	v.locals.forget(0)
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
		v.overflow()
	}
}

// overflow is apart from push so that push is inlined.
func (v *exprValidator) overflow() {
	v.fail(v.in.Offset, LimitError("values on the operand stack", MaxOperands+1, MaxOperands))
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
		if !v.matches(got, want[missing+i]) {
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
	v.frames = append(v.frames, frame{FuncType: t, height: uint32(v.floor), assigned: uint32(len(v.locals.assigned)), op: op})
}

// leave closes the innermost frame, whose results must be all that it holds.
func (v *exprValidator) leave() frame {
	f := *v.top()
	if held := v.operands[v.floor:]; len(held) > len(f.Results) {
		v.mismatch("the stack holds %s, want %s", operandList(held), operandList(f.Results))
	}
	v.pop(f.Results...)
	if len(v.locals.assigned) > int(f.assigned) {
		v.locals.forget(int(f.assigned))
	}
	v.operands, v.frames = v.operands[:v.floor], v.frames[:len(v.frames)-1]
	if len(v.frames) > 0 {
		v.floor = int(v.top().height)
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
