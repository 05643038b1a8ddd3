package fromwasm

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// usage is what the code of a module, reachable or not, does with its state.
type usage struct {
	globalWrites         []int // how many instructions write each global
	tables               []tableUse
	referenced           []uint32 // the operands of ref.func, in no order
	readElems, readDatas []uint32 // the segments of table.init and memory.init, likewise
	calls                int
	dispatchers          int  // functions that open with a br_table on their first parameter
	dataSegments         bool // memory.init or data.drop occurs
	objects              bool // an instruction needs the heap
	convertsExterns      bool
	exceptions           bool // one is thrown or caught
}

type tableUse uint8

const (
	tableRead tableUse = 1 << iota // other than by call_indirect or table.size
	tableWritten
)

// Scanning is shared out in batches of functions, among goroutines that each
// have enough bytes of code to be worth starting.
const (
	scanBatch      = 32
	bytesPerWorker = 32 << 10
)

// scan reads every function body once, and makes the nodes of the call graph.
func (u *Unit) scan() *usage {
	m := u.module
	u.nodes = make([]node, len(m.Funcs))
	bytes, bodies := 0, len(m.Funcs)
	for i := range m.Funcs {
		bytes += len(m.Funcs[i].Body.Code)
	}
	for _, imp := range m.Imports {
		if imp.Kind == wasm.KindFunc {
			u.describeImport(imp)
			bodies--
		}
	}

	scanners := make([]*scanner, min(runtime.GOMAXPROCS(0), 1+bytes/bytesPerWorker))
	var next atomic.Int64
	var group sync.WaitGroup
	for i := range scanners {
		scanners[i] = &scanner{unit: u, usage: usage{globalWrites: make([]int, len(m.Globals)), tables: make([]tableUse, len(m.Tables))}}
		if i > 0 {
			group.Go(func() { scanners[i].run(&next) })
		}
	}
	scanners[0].run(&next)
	group.Wait()

	total := &scanners[0].usage
	for _, s := range scanners[1:] {
		total.add(&s.usage)
	}
	u.resumable = total.dispatchers > 1 && 2*total.dispatchers >= bodies
	return total
}

func (u *Unit) describeImport(imp wasm.Import) {
	n := &u.nodes[imp.Index]
	n.writes, n.returns = ssa.HeapAll, true
	if u.options.Host != nil {
		n.host = u.options.Host(imp)
	}
	if n.host != "" {
		n.writes = u.hostWrites()
		return
	}
	n.may = mayAnything
	if u.importsFromC(imp.Index) {
		n.may = mayCollect // by calling back
		n.host = u.numbered("import", imp.Index)
	}
}

func (total *usage) add(part *usage) {
	for i, writes := range part.globalWrites {
		total.globalWrites[i] += writes
	}
	for i, use := range part.tables {
		total.tables[i] |= use
	}
	total.referenced = append(total.referenced, part.referenced...)
	total.readElems = append(total.readElems, part.readElems...)
	total.readDatas = append(total.readDatas, part.readDatas...)
	total.calls += part.calls
	total.dispatchers += part.dispatchers
	total.dataSegments = total.dataSegments || part.dataSegments
	total.objects = total.objects || part.objects
	total.convertsExterns = total.convertsExterns || part.convertsExterns
	total.exceptions = total.exceptions || part.exceptions
}

// scanner is one goroutine's share of the scan.
type scanner struct {
	usage
	unit  *Unit
	in    wasm.Instr
	open  []wasm.Opcode // the constructs around the instruction
	sites []site
}

func (s *scanner) run(next *atomic.Int64) {
	funcs := s.unit.module.Funcs
	for {
		first := int(next.Add(scanBatch)) - scanBatch
		if first >= len(funcs) {
			return
		}
		for i := first; i < min(first+scanBatch, len(funcs)); i++ {
			if !funcs[i].Imported {
				s.function(&funcs[i], &s.unit.nodes[i])
			}
		}
	}
}

func (s *scanner) function(fn *wasm.Func, n *node) {
	in, r := &s.in, wasm.NewReader(fn.Body)
	s.open, s.sites = s.open[:0], s.sites[:0]
	var size, loops int32
	var previous wasm.Opcode
	var previousIndex, lastConstant uint32
	opening := true // nothing has branched or called yet
	for ; r.Next(in); previous, previousIndex = in.Op, in.Index {
		size++
		switch in.Op {
		case wasm.OpLocalGet, wasm.OpLocalSet, wasm.OpLocalTee:
		case wasm.OpI32Const, wasm.OpI64Const:
			lastConstant = uint32(in.Bits)
		case wasm.OpBlock:
			s.open = append(s.open, in.Op)
		case wasm.OpTry, wasm.OpTryTable:
			for i := 0; in.Op == wasm.OpTryTable && i < len(in.Catches); i++ {
				n.returns = n.returns || int(in.Catches[i].Label) == len(s.open)
				size++
			}
			s.open, s.exceptions, opening = append(s.open, in.Op), true, false
		case wasm.OpDelegate:
			s.open = s.open[:len(s.open)-1]
		case wasm.OpThrow, wasm.OpThrowRef, wasm.OpRethrow:
			n.summary, s.exceptions = unknownCallee, true
			size += throwSize
		case wasm.OpIf:
			s.open, opening = append(s.open, in.Op), false
		case wasm.OpLoop:
			s.open, n.hasLoop = append(s.open, in.Op), true
			loops++
		case wasm.OpEnd:
			last := len(s.open) - 1
			if last < 0 {
				n.returns = n.returns || !endsAbruptly(previous)
				break
			}
			if s.open[last] == wasm.OpLoop {
				loops--
			}
			s.open = s.open[:last]
		case wasm.OpReturn:
			n.returns = true
		case wasm.OpBr, wasm.OpBrIf, wasm.OpBrOnNull, wasm.OpBrOnNonNull:
			n.returns, opening = n.returns || int(in.Index) == len(s.open), false
		case wasm.OpBrTable:
			if opening && previous == wasm.OpLocalGet && previousIndex == 0 && in.Labels[0] == 0 && slices.IsSorted(in.Labels) &&
				len(s.unit.module.Types[fn.Type].Params) > 0 {
				n.dispatches = true
				s.dispatchers++
				// The loop around a dispatch serves every jump, so it says nothing about trips.
				clear(s.open)
				loops = 0
			}
			n.returns, opening = n.returns || slices.Contains(in.Labels, uint32(len(s.open))), false
			size += int32(len(in.Labels) / 4)
		case wasm.OpReturnCall, wasm.OpReturnCallIndirect, wasm.OpReturnCallRef:
			n.returns, n.tailCalls = true, true
			fallthrough
		case wasm.OpCall, wasm.OpCallIndirect, wasm.OpCallRef:
			call := site{
				offset: in.Offset, target: in.Index, tail: in.Op.IsTailCall(), inLoop: loops > 0,
				unresumable: n.dispatches && len(s.open) > 0 && s.open[len(s.open)-1] == wasm.OpIf,
			}
			switch form := in.Op.Info().Imm; {
			case form == wasm.ImmIndirect:
				call.indirect, call.typ, call.table = true, in.Index, in.Index2
				call.slot, call.constantSlot = lastConstant, previous == wasm.OpI32Const || previous == wasm.OpI64Const
			case form == wasm.ImmType && previous == wasm.OpRefFunc:
				call.target = previousIndex
			case form == wasm.ImmType:
				call.indirect, call.table = true, noTable
			}
			s.sites, opening = append(s.sites, call), false
		case wasm.OpBrOnCast, wasm.OpBrOnCastFail:
			n.returns, opening = n.returns || int(in.Index) == len(s.open), false
			fallthrough
		default:
			if isObjectInstruction(in.Op) {
				s.objectUse(in, n)
			} else {
				n.writes = joinHeaps(n.writes, s.written(in))
			}
		}
	}
	n.size, n.sites = size, slices.Clone(s.sites)
	s.calls += len(s.sites)
}

// throwSize is what a throw counts as, in instructions.
const throwSize = 12

func endsAbruptly(op wasm.Opcode) bool {
	return op == wasm.OpUnreachable || op == wasm.OpThrow || op == wasm.OpThrowRef || op == wasm.OpRethrow
}
