package amd64

import (
	"slices"

	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// flagState is what the flags are known to hold, so that a test can be left
// out. It lapses when any code is appended that does not vouch for it.
type flagState struct {
	end     int
	zeroOf  ssa.Value // the zero flag is this value's
	carryOf ssa.Value // and the carry flag this one's
	x, y    ssa.Value // or the flags are those of this test
	kind    testKind
	size    uint8
}

func (e *emitter) flagsValid() bool { return e.flags.end == len(e.Bytes) && e.flags.size != 0 }

func (e *emitter) setFlags(state flagState) {
	e.flags = state
	e.flags.end = len(e.Bytes)
}

// keepFlags vouches for the code appended since flagsValid gave wasValid.
func (e *emitter) keepFlags(wasValid bool) {
	if wasValid {
		e.flags.end = len(e.Bytes)
	}
}

// conditions holds the code for each relation after cmp or ucomis. Floats are
// compared so that the relation is greater, and FEq and FNe also need parity.
var conditions = [...]condition{
	ssa.Eq: ifEqual, ssa.Ne: ifNotEqual,
	ssa.LtS: ifLess, ssa.GeS: ifNotLess, ssa.GtS: ifMore, ssa.LeS: ifNotMore,
	ssa.LtU: ifBelow, ssa.GeU: ifNotBelow, ssa.GtU: ifAbove, ssa.LeU: ifNotAbove,
	ssa.FEq: ifEqual, ssa.FNe: ifNotEqual,
	ssa.FGt: ifAbove, ssa.FNotGt: ifNotAbove, ssa.FGe: ifNotBelow, ssa.FNotGe: ifBelow,
}

// test emits the test of a fused op, whose operands start at arg, and returns
// the condition under which its relation holds.
func (e *emitter) test(r *row, in *ssa.Inst, arg int) condition {
	kind, cond := testKind(r.digit), in.Cond
	value, isImm := e.constant(in, arg)
	if isImm {
		cond = cond.Swapped()
	}
	state := flagState{x: in.Args[arg], y: in.Args[arg+1], kind: kind, size: in.Size}
	againstZero := kind == testCompare && isImm && value == 0
	if known := e.flags; in.Access == ssa.NoAccess && e.flagsValid() && known.size == in.Size {
		if known.x == state.x && known.y == state.y && known.kind == kind ||
			againstZero && known.zeroOf == state.y && (cond == ssa.Eq || cond == ssa.Ne) {
			return conditions[cond]
		}
	}
	const encTest encoding = 0x85
	switch rm := e.rm(in); {
	case kind == testFloat:
		e.sse(ucomis(in.Size), e.reg(arg), rm, noImm)
	case kind == testVector:
		e.sse(0x66_38_17, e.reg(arg), rm, noImm)
	case kind == testBits && isImm:
		e.opImm(encUnaryGroup.sized(in.Size), 0, rm, immediate{int32(value), min(in.Size, 4)})
	case kind == testBits:
		e.op(encTest.sized(in.Size), e.reg(arg), rm)
	case againstZero && !rm.isMem:
		e.op(encTest.sized(in.Size), rm.base, rm)
	case isImm:
		e.aluImm(aluCmp, in.Size, rm, value)
	default:
		e.op(aluLoad(aluCmp).sized(in.Size), e.reg(arg), rm)
	}
	if in.Access == ssa.NoAccess {
		e.setFlags(state)
	}
	return conditions[cond]
}

func emitSet(e *emitter, r *row, in *ssa.Inst) {
	// Clearing first is quicker than extending after, if the operands allow it.
	cleared := !slices.Contains(e.locs, regalloc.RegLoc(e.dst))
	if cleared {
		e.op(aluLoad(aluXor), e.dst, register(e.dst))
	}
	holds := e.test(r, in, 0)
	keepsFlags := e.flagsValid()
	e.op(0x0f_90|encoding(holds)|byteRM, 0, register(e.dst))
	if !cleared {
		e.op(zeroExtensions[1], e.dst, register(e.dst))
	}
	e.keepFlags(keepsFlags)
}

func emitSelect(e *emitter, r *row, in *ssa.Inst) {
	takeOther := e.test(r, in, 2).negated()
	keepsFlags := e.flagsValid()
	first, other := e.place(e.locs[0]), e.place(e.locs[1])
	if other.is(e.dst) {
		first, other, takeOther = other, first, takeOther.negated()
	}
	e.load(e.dst, first, in.Type)
	if in.Type.IsInt() {
		e.op((0x0f_40 | encoding(takeOther)).sized(in.Type.Size()), e.dst, other)
	} else {
		done := e.NewLabel()
		e.jump(takeOther.negated(), done)
		e.load(e.dst, other, in.Type)
		e.Bind(done)
	}
	e.keepFlags(keepsFlags)
}
