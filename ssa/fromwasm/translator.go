package fromwasm

import (
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// Translator turns functions into SSA form, reusing its storage. Its zero value
// is ready for use, by one goroutine at a time.
type Translator struct {
	unit   *Unit
	module *wasm.Module
	f      *ssa.Func
	b      ssa.Builder

	instance      ssa.Value
	memoryBase    ssa.Value // of memory 0
	carried       ssa.Var   // see Unit.carried
	instantiating bool      // what is constant later may still be unwritten

	body    body   // being read
	callers []body // that it is inlined into, outermost first
	inlined []inlinedPos
	stack   []ssa.Value
	frames  []frame
	// dispatchTargets holds the tables of the open frames that dispatch.
	dispatchTargets []ssa.Block
	variables       variablePool
	sparse          sparseLocals
	measured        []measuredChoice
	// restart is a loop around the function restarted, which is the one being compiled.
	restart   frame
	restarted uint32

	in, ahead       wasm.Instr
	args            []ssa.Value
	params, results []ssa.Type
	targets         []ssa.Block
}

// body is the state of reading one function's code.
type body struct {
	reader     wasm.Reader
	fn         *wasm.Func
	index      uint32    // of fn
	call       uint32    // the Pos of the call that it is inlined at
	sites      []site    // from the next call onwards
	frame      int       // the index of its outermost frame
	firstLocal int       // in variables.inUse
	lastLabel  ssa.Block // of the block that ended last
	// opening is set until the br_table by which the function resumes, if it
	// has one, and resumes from then on.
	opening, resumes bool
	tail             bool // its results are those of the function being compiled
	loop             int  // the index of a loop frame whose dispatch comes next, or 0
}

// Translate resets f and fills it with fn, one of u.Funcs.
func (t *Translator) Translate(u *Unit, fn Function, f *ssa.Func) {
	f.Reset(fn.Symbol)
	t.unit, t.module, t.f, t.instantiating = u, u.module, f, false
	t.stack, t.frames, t.callers, t.dispatchTargets = t.stack[:0], t.frames[:0], t.callers[:0], t.dispatchTargets[:0]
	t.inlined = t.inlined[:0]
	t.variables.reset()
	switch fn.kind {
	case guestFunction:
		t.guest(fn.index)
	case hostThunk:
		t.thunk(fn.index)
	case adapterFunction:
		t.adapter(fn.index)
	case initFunction:
		t.instantiate(fn.index)
	case mainFunction:
		t.commandFunction(fn.index)
	case libraryStart:
		t.startLibrary()
	case libraryExport:
		t.exportToC(u.options.Library.Exports[fn.index])
	case libraryImport:
		t.importFromC(fn.index)
	}
	t.applyMeasurements()
	t.b.Finish()
}

func (t *Translator) guest(index uint32) {
	t.stack = append(t.stack, t.startGuest(t.signatureOf(index))...)
	if len(t.module.Memories) > 0 {
		t.memoryBase = t.settledBase(0)
	}
	if t.unit.needsStackCheck(index) {
		t.checkStack()
	}
	t.allowRestart(index)
	t.enter(index, true)
	for in := &t.in; len(t.frames) > 0; {
		if t.b.Current() == 0 {
			t.skipUnreachable(in)
		} else {
			t.body.reader.Next(in)
		}
		t.b.Pos = t.position(in.Offset)
		if t.unit.options.Instrument != nil {
			t.count(in)
		}
		t.instruction(in)
	}
}

// enter starts on a function's code, with its arguments on the stack.
func (t *Translator) enter(index uint32, tail bool) {
	fn, n := &t.module.Funcs[index], &t.unit.nodes[index]
	t.body = body{
		reader: wasm.NewReader(fn.Body), fn: fn, index: index, call: t.b.Pos, sites: n.sites, frame: len(t.frames),
		firstLocal: len(t.variables.inUse), opening: t.unit.resumable && n.dispatches, tail: tail,
	}
	t.declareLocals(fn)
	t.countEntry()
	t.frames = append(t.frames, frame{op: wasm.OpCall, height: len(t.stack), results: t.signatureOf(index).results, handler: t.handler()})
}

// leave follows the end of a function's code.
func (t *Translator) leave(results int) {
	if last := len(t.callers) - 1; last >= 0 {
		t.variables.release(t.body.firstLocal)
		t.body, t.callers = t.callers[last], t.callers[:last]
		t.closeReturnCall()
	} else if t.b.Current() != 0 {
		t.returnFromGuest(results)
	}
}

// skipUnreachable reads up to the next arm or the end of the innermost frame.
func (t *Translator) skipUnreachable(in *wasm.Instr) {
	for depth := 0; t.body.reader.Next(in); {
		switch op := in.Op; {
		case op.OpensBlock():
			depth++
		case depth == 0 && (op.DividesBlock() || op.ClosesBlock()):
			return
		case op.ClosesBlock():
			depth--
		}
	}
}

func (t *Translator) instruction(in *wasm.Instr) {
	switch in.Op {
	case wasm.OpNop:
	case wasm.OpUnreachable:
		t.trap(abi.TrapUnreachable)
	case wasm.OpBlock:
		t.open(in)
	case wasm.OpLoop:
		t.loop(in)
	case wasm.OpIf:
		t.ifThen(in)
	case wasm.OpElse:
		t.orElse()
	case wasm.OpEnd:
		t.end()
	case wasm.OpBr:
		t.br(t.frameAt(in.Index))
	case wasm.OpBrIf:
		t.brIf(in)
	case wasm.OpBrTable:
		t.brTable(in)
	case wasm.OpReturn:
		t.br(&t.frames[t.body.frame])
	case wasm.OpBrOnNull:
		t.brOnNull(in.Index)
	case wasm.OpBrOnNonNull:
		t.brOnNonNull(in.Index)
	case wasm.OpCall, wasm.OpCallIndirect, wasm.OpCallRef:
		t.callInstruction(in)
	case wasm.OpReturnCall, wasm.OpReturnCallIndirect, wasm.OpReturnCallRef:
		t.returnCall(in)
	case wasm.OpTryTable, wasm.OpThrow, wasm.OpThrowRef,
		wasm.OpTry, wasm.OpCatch, wasm.OpCatchAll, wasm.OpDelegate, wasm.OpRethrow:
		t.exceptionInstruction(in)

	case wasm.OpDrop:
		t.pop()
	case wasm.OpSelect, wasm.OpSelectT:
		x, y, cond := t.pop3()
		t.push(t.b.Select(cond, x, y))
	case wasm.OpLocalGet:
		t.push(t.b.Get(t.local(in.Index)))
	case wasm.OpLocalSet:
		t.b.Set(t.local(in.Index), t.pop())
	case wasm.OpLocalTee:
		t.b.Set(t.local(in.Index), t.stack[len(t.stack)-1])
	case wasm.OpGlobalGet:
		t.push(t.globalGet(in.Index))
	case wasm.OpGlobalSet:
		t.globalSet(in.Index, t.pop())

	case wasm.OpI32Const:
		t.push(t.i32(int64(in.Bits)))
	case wasm.OpI64Const:
		t.push(t.i64(int64(in.Bits)))
	case wasm.OpRefNull:
		t.push(t.f.Const(t.unit.typeOf(in.Type), 0))
	case wasm.OpF32Const:
		t.push(t.f.Const(ssa.F32, int64(in.Bits)))
	case wasm.OpF64Const:
		t.push(t.f.Const(ssa.F64, int64(in.Bits)))
	case wasm.OpV128Const:
		t.push(t.f.VectorConst(in.V128))
	case wasm.OpI32Eqz, wasm.OpI64Eqz, wasm.OpRefIsNull:
		t.push(t.isZero(t.pop()))
	case wasm.OpI32WrapI64:
		t.push(t.wrap(t.pop()))
	case wasm.OpI64ExtendI32U:
		t.push(t.widen(t.pop()))
	case wasm.OpRefAsNonNull:
		t.b.TrapIf(t.isZero(t.top(1)[0]), uint32(abi.TrapNullReference))
	case wasm.OpRefFunc:
		t.push(t.funcRef(in.Index))

	case wasm.OpTableGet, wasm.OpTableSet, wasm.OpTableSize, wasm.OpTableGrow,
		wasm.OpTableFill, wasm.OpTableCopy, wasm.OpTableInit, wasm.OpElemDrop:
		t.tableInstruction(in)
	case wasm.OpMemorySize, wasm.OpMemoryGrow, wasm.OpMemoryFill, wasm.OpMemoryCopy, wasm.OpMemoryInit, wasm.OpDataDrop:
		t.bulkInstruction(in)
	default:
		switch {
		case isObjectInstruction(in.Op):
			t.objectInstruction(in)
		case in.Op.Info().Prefix == wasm.PrefixAtomic:
			t.atomicInstruction(in)
		default:
			t.operation(in)
		}
	}
}

func (t *Translator) push(v ssa.Value) { t.stack = append(t.stack, v) }

func (t *Translator) pop() ssa.Value { return t.popN(1)[0] }

func (t *Translator) pop2() (x, y ssa.Value) {
	values := t.popN(2)
	return values[0], values[1]
}

func (t *Translator) pop3() (x, y, z ssa.Value) {
	values := t.popN(3)
	return values[0], values[1], values[2]
}

// popN returns a slice that is valid until the next push.
func (t *Translator) popN(n int) []ssa.Value {
	values := t.top(n)
	t.stack = t.stack[:len(t.stack)-n]
	return values
}

func (t *Translator) top(n int) []ssa.Value { return t.stack[len(t.stack)-n:] }

func (t *Translator) i32(bits int64) ssa.Value { return t.f.Const(ssa.I32, bits) }

func (t *Translator) i64(bits int64) ssa.Value { return t.f.Const(ssa.I64, bits) }

// unsigned returns the value of an I32 if it is a constant.
func (t *Translator) unsigned(v ssa.Value) (value int64, ok bool) {
	bits, ok := t.f.ConstBits(v)
	return int64(uint32(bits)), ok
}
