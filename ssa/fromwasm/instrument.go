package fromwasm

import (
	"path"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// Instrumentation makes a command count what it does, and save that at exit.
type Instrumentation struct {
	Layout *profile.Layout
	Module profile.Hash
	Path   string // of the profile, when the command runs
}

// The symbols of an instrumented unit.
const (
	countersSymbol    = "profile.counters"
	headerSymbol      = "profile.header"
	pathSymbol        = "profile.path"
	directorySymbol   = "profile.directory"
	profileNameSymbol = "profile.name"
)

const (
	counterShift = 3
	counterHeap  = privateHeap
)

// planInstrumentation must precede summarise.
func (u *Unit) planInstrumentation() {
	plan := u.options.Instrument
	if plan == nil {
		return
	}
	for i := range u.nodes {
		u.nodes[i].writes = joinHeaps(u.nodes[i].writes, counterHeap)
	}
	u.data = append(u.data, &obj.Symbol{Name: countersSymbol, Section: obj.Zero, Align: cacheLine, Size: uint64(plan.Layout.Len()) << counterShift})
	directory, name := path.Split(plan.Path)
	u.addReadOnly(headerSymbol, profile.Header(plan.Module))
	u.addReadOnly(pathSymbol, []byte(plan.Path+"\x00"))
	u.addReadOnly(directorySymbol, []byte(directory+".\x00"))
	u.addReadOnly(profileNameSymbol, []byte(name+"\x00"))
}

func (t *Translator) startProfile() {
	if plan := t.unit.options.Instrument; plan != nil {
		t.callRuntime("runtime.StartProfile", ssa.HeapAll,
			t.f.Addr(headerSymbol), t.i64(int64(len(profile.Header(plan.Module)))),
			t.f.Addr(countersSymbol), t.i64(int64(plan.Layout.Len())),
			t.f.Addr(pathSymbol), t.f.Addr(directorySymbol), t.f.Addr(profileNameSymbol))
	}
}

// countEntry starts the body being read.
func (t *Translator) countEntry() {
	if plan := t.unit.options.Instrument; plan != nil {
		t.increment(t.counterAddress(plan.Layout.Entry(t.body.index)))
	}
}

// count precedes an instruction. A branch picks its counter by arithmetic, so
// the graph is the same as without counting.
func (t *Translator) count(in *wasm.Instr) {
	width := profile.Width(in)
	if width == 0 || t.b.Current() == 0 {
		return
	}
	counter := t.counterAddress(t.unit.options.Instrument.Layout.At(t.body.index, in.Offset))
	switch in.Op {
	case wasm.OpCall, wasm.OpReturnCall, wasm.OpCallRef, wasm.OpReturnCallRef:
		t.increment(counter)
	case wasm.OpCallIndirect, wasm.OpReturnCallIndirect:
		t.callRuntime("runtime.CountTarget", counterHeap, counter, t.asI64(t.top(1)[0]))
	default:
		operand, last := t.top(1)[0], t.i32(int64(width-1))
		way := t.b.Select(t.b.Cmp(ssa.LtU, operand, last), operand, last)
		t.increment(t.b.Binary(ssa.OpAdd, counter, t.b.Binary(ssa.OpShl, t.widen(way), t.i64(counterShift))))
	}
}

func (t *Translator) counterAddress(counter int) ssa.Value {
	return t.offsetBy(t.f.Addr(countersSymbol), int64(counter)<<counterShift)
}

func (t *Translator) increment(address ssa.Value) {
	counter := ssa.Mem{Base: address, Heap: counterHeap, Access: ssa.Checked}
	t.b.Store(counter, t.b.Binary(ssa.OpAdd, t.b.Load(ssa.OpLoad, ssa.I64, counter), t.i64(1)))
}
