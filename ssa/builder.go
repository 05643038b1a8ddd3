package ssa

// Builder is how front ends fill a function: a block at a time, with mutable
// variables that Finish turns into SSA values. Its zero value is ready for Start.
type Builder struct {
	F *Func
	// Pos is given to each new instruction.
	Pos uint32

	current  Block
	vars     variables
	succOf   []int32 // by block: its successor number plus one, in the switch being built
	resultOf []Value
}

// Start begins the entry block of a function that was just Reset, and returns
// the parameters. The slice is valid until the next Call.
func (b *Builder) Start(f *Func, params, results []Type) []Value {
	f.Params, f.Results = append(f.Params, params...), append(f.Results, results...)
	b.F, b.Pos = f, 0
	b.vars.reset()
	b.SetBlock(Entry)
	b.resultOf = b.resultOf[:0]
	for i, t := range params {
		v := b.Emit(OpParam, t)
		f.At(v).Aux = int64(i)
		b.resultOf = append(b.resultOf, v)
	}
	return b.resultOf
}

// Finish drops unreachable blocks and places the phis that variables need.
// Every block that has an edge must have its terminator by now.
func (b *Builder) Finish() {
	b.F.RemoveUnreachable()
	b.F.narrowJoins(len(b.vars.vars))
	b.vars.resolve(b.F)
	b.F.RemoveUselessPhis()
}

// Current returns the block being filled, or 0 once it has its terminator.
func (b *Builder) Current() Block { return b.current }

// SetBlock starts filling a block. Get and Set work only on the first visit to it.
func (b *Builder) SetBlock(block Block) {
	b.current = block
	b.vars.epoch++
}

// Continue is SetBlock for a block that, however it is entered now or later, has the
// variables of the one just filled. What is known of them carries over.
func (b *Builder) Continue(block Block) { b.current = block }

// Emit appends an instruction. Set its other fields through F.At.
func (b *Builder) Emit(op Op, t Type, args ...Value) Value {
	v := b.F.New(op, t, args...)
	b.F.At(v).Pos = b.Pos
	b.F.Append(b.current, v)
	return v
}

// Binary appends an op whose result has the type of its operands.
func (b *Builder) Binary(op Op, x, y Value) Value { return b.Emit(op, b.F.At(x).Type, x, y) }

// Cmp appends a comparison.
func (b *Builder) Cmp(cond Cond, x, y Value) Value {
	v := b.Emit(OpCmp, I32, x, y)
	b.F.At(v).Cond = cond
	return v
}

// Select appends a choice of x if cond is not zero, and else of y.
func (b *Builder) Select(cond, x, y Value) Value { return b.Emit(OpSelect, b.F.At(x).Type, x, y, cond) }

// Slot reserves size bytes of the frame and returns their address. They are
// 16-aligned, and not initialised.
func (b *Builder) Slot(size int64) Value {
	v := b.Emit(OpSlot, I64)
	b.F.At(v).Aux = b.F.Locals
	b.F.Locals += (size + 15) &^ 15
	return v
}

// Mem describes a memory operand.
type Mem struct {
	Base   Value
	Index  Value // optional
	Offset int64
	Size   uint8 // if less than that of the value's type
	Heap   Heap
	Access Access
}

// Load appends an op, such as OpLoad, that reads m. Further operands go first.
func (b *Builder) Load(op Op, t Type, m Mem, args ...Value) Value {
	return b.access(op, t, t, m, args)
}

// Store appends a write of value to m.
func (b *Builder) Store(m Mem, value Value) Value {
	return b.access(OpStore, Void, b.F.At(value).Type, m, []Value{value})
}

func (b *Builder) access(op Op, result, accessed Type, m Mem, args []Value) Value {
	if m.Index == 0 {
		m.Index = b.F.Const(I32, 0)
	}
	if m.Size == 0 {
		m.Size = accessed.Size()
	}
	var all [4]Value
	v := b.Emit(op, result, append(append(all[:0], args...), m.Base, m.Index)...)
	in := b.F.At(v)
	in.Aux, in.Size, in.Heap, in.Access = m.Offset, m.Size, m.Heap, m.Access
	return v
}

// Call appends a call that writes at most the class heap, and returns its
// results. The slice is valid until the next Call.
func (b *Builder) Call(callee Value, heap Heap, results []Type, args ...Value) []Value {
	call := b.Emit(OpCall, Void)
	in := b.F.At(call)
	b.setCallee(in, callee, heap, args)
	b.F.SetCallResults(in, results)
	b.resultOf = b.resultOf[:0]
	for i, t := range results {
		v := call
		if i > 0 {
			v = b.Emit(OpResult, t, call)
			b.F.At(v).Aux = int64(i)
		}
		b.resultOf = append(b.resultOf, v)
	}
	return b.resultOf
}

func (b *Builder) setCallee(in *Inst, callee Value, heap Heap, args []Value) {
	in.Args = b.F.operands.alloc(1 + len(args))
	in.Args[0], in.Heap = callee, heap
	copy(in.Args[1:], args)
}

// MarkSafepoint says that the collector may run during the call just appended.
func (b *Builder) MarkSafepoint() {
	b.F.At(b.F.blocks[b.current].Insts[b.F.LastCall(b.current)]).Mode = Safepoint
}

// Catch ends the block by going to landing if the call just appended throws.
func (b *Builder) Catch(normal, landing Block) {
	const throwing = 1.0 / 256
	b.F.AddEdge(b.current, normal)
	b.F.AddEdge(b.current, landing)
	b.F.SetHint(b.current, 1, throwing)
	b.terminate(OpCatch)
}

// TailCall ends the block by handing the function's frame to callee.
func (b *Builder) TailCall(callee Value, args ...Value) {
	b.setCallee(b.terminate(OpTailCall), callee, HeapAll, args)
}

// TrapIf appends a check that traps when cond is not zero.
func (b *Builder) TrapIf(cond Value, code uint32) {
	b.F.At(b.Emit(OpTrapIf, Void, cond)).Aux = int64(code)
}

// Trap ends the block with a trap.
func (b *Builder) Trap(code uint32) { b.terminate(OpTrap).Aux = int64(code) }

// Return ends the block by returning.
func (b *Builder) Return(results ...Value) { b.terminate(OpReturn, results...) }

// Jump ends the block with a jump.
func (b *Builder) Jump(to Block) {
	b.F.AddEdge(b.current, to)
	b.terminate(OpJump)
}

// Branch ends the block by going to then if cond is not zero.
func (b *Builder) Branch(cond Value, then, otherwise Block) {
	b.F.AddEdge(b.current, then)
	b.F.AddEdge(b.current, otherwise)
	b.terminate(OpBranch, cond)
}

// Switch ends the block by going to targets[index], or to the last of them if
// index is larger. It adds one edge for each distinct target.
func (b *Builder) Switch(index Value, targets []Block) {
	if missing := b.F.NumBlocks() - len(b.succOf); missing > 0 {
		b.succOf = append(b.succOf, make([]int32, missing)...)
	}
	data := b.F.Block(b.current)
	table := make([]int32, len(targets))
	for i, target := range targets {
		if b.succOf[target] == 0 {
			b.F.AddEdge(b.current, target)
			b.succOf[target] = int32(len(data.Succs))
		}
		table[i] = b.succOf[target] - 1
	}
	for _, succ := range data.Succs {
		b.succOf[succ.Block] = 0
	}
	b.terminate(OpSwitch, index).Aux = b.F.NewSwitchTable(table)
}

func (b *Builder) terminate(op Op, args ...Value) *Inst {
	in := b.F.At(b.Emit(op, Void, args...))
	b.current = 0
	return in
}
