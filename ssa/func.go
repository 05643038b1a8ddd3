package ssa

// Value names an instruction and the value it defines. Zero is no value.
type Value int32

// Block names a basic block. Zero is no block.
type Block int32

// Entry is where a function starts. It has no predecessors.
const Entry Block = 1

// Inst is an instruction. Fields that its op does not use are zero, so that
// equal computations are equal field by field.
type Inst struct {
	Args   []Value
	Aux    int64
	Block  Block
	Pos    uint32 // the offset in the module that it came from, or 0
	Op     Op
	Heap   Heap
	Type   Type
	Cond   Cond
	Access Access
	Size   uint8 // in bytes: of a memory operand, or what the op says
	Lane   uint8 // a lane number, or a machine op's 8-bit immediate
	Mode   uint8 // a variant that the op defines, such as an address mode
}

// IsConst reports whether in is an interned constant or symbol address.
func (in *Inst) IsConst() bool { return in.Op == OpConst || in.Op == OpAddr }

// Address returns the base and index of the instruction's memory operand.
func (in *Inst) Address() (base, index Value) {
	return in.Args[len(in.Args)-2], in.Args[len(in.Args)-1]
}

// Edge is one end of a control-flow edge.
type Edge struct {
	Block Block // at the other end
	Index int32 // of this edge in that block's opposite list
	// Hint, on a successor edge, is the probability of taking it if that is
	// known. Edges without one share what is left, by heuristics.
	Hint float32
}

// BlockData is a basic block. A removed block has no instructions.
type BlockData struct {
	Phis  []Value
	Insts []Value // the terminator is last
	// Preds and Succs change only through Func's edits.
	Preds, Succs []Edge
}

// Terminator returns the block's last instruction.
func (b *BlockData) Terminator() Value { return b.Insts[len(b.Insts)-1] }

const pageSize = 256

// Func is a function. Reset readies one for use, and keeps its storage.
type Func struct {
	Name            string
	Params, Results []Type
	Locals          int64 // bytes of addressable frame, 16-aligned
	Ops             OpTable
	// HasLines says that every Pos matters, and not only those of traps and calls.
	HasLines bool
	// Measured says that hints come from a profile, so that long loops are believed.
	Measured bool
	Roots    Roots

	// Pages keep an *Inst valid while more instructions are made.
	pages     []*[pageSize]Inst
	numValues Value
	blocks    []*BlockData
	numBlocks Block
	operands  operandArena

	pools    pools
	analyses analyses
	uses     Uses
	worklist []Value
	watchers watchLists
}

// Reset empties the function, leaving an entry block without instructions.
func (f *Func) Reset(name string) {
	f.Name, f.Locals, f.Ops, f.HasLines = name, 0, GenericOps, false
	f.Params, f.Results = f.Params[:0], f.Results[:0]
	f.numValues, f.numBlocks, f.Measured = 0, 0, false
	f.operands.reset()
	f.pools.reset()
	f.Roots = Roots{}
	f.New(OpInvalid, Void)
	f.NewBlock()
	f.NewBlock()
}

// At returns an instruction. The pointer is valid until Reset.
func (f *Func) At(v Value) *Inst { return &f.pages[uint32(v)/pageSize][uint32(v)%pageSize] }

// Block returns a block. The pointer is valid until Reset.
func (f *Func) Block(b Block) *BlockData { return f.blocks[b] }

// Terminator returns the last instruction of b.
func (f *Func) Terminator(b Block) *Inst { return f.At(f.blocks[b].Terminator()) }

// LastCall returns the position of the last call among b's instructions, or -1.
func (f *Func) LastCall(b Block) int {
	insts := f.blocks[b].Insts
	i := len(insts) - 1
	for i >= 0 && f.At(insts[i]).Op != OpCall {
		i--
	}
	return i
}

// NumValues is the size of a table indexed by Value.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumBlocks is the size of a table indexed by Block.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// New makes an instruction that is in no block yet.
func (f *Func) New(op Op, t Type, args ...Value) Value {
	v := f.numValues
	if int(v) == len(f.pages)*pageSize {
		f.pages = append(f.pages, new([pageSize]Inst))
	}
	f.numValues++
	in := f.At(v)
	*in = Inst{Op: op, Type: t}
	if len(args) > 0 {
		in.Args = f.operands.alloc(len(args))
		copy(in.Args, args)
	}
	return v
}

// Clone makes a copy of v that is in no block yet.
func (f *Func) Clone(v Value) Value {
	old := f.At(v)
	c := f.New(old.Op, old.Type, old.Args...)
	in := f.At(c)
	args := in.Args
	*in = *old
	in.Args, in.Block = args, 0
	return c
}

// SetArgs replaces an instruction's operands.
func (f *Func) SetArgs(in *Inst, args ...Value) {
	if len(args) > cap(in.Args) {
		in.Args = f.operands.alloc(len(args))
	}
	in.Args = in.Args[:len(args)]
	copy(in.Args, args)
}

// AppendArg adds an operand, as a phi needs when its block gains an edge.
func (f *Func) AppendArg(v, arg Value) {
	in := f.At(v)
	if n := len(in.Args); n == cap(in.Args) {
		grown := f.operands.alloc(max(2*n, 2))
		in.Args = grown[:copy(grown, in.Args)]
	}
	in.Args = append(in.Args, arg)
}

// Append puts v at the end of b.
func (f *Func) Append(b Block, v Value) {
	f.At(v).Block = b
	f.blocks[b].Insts = append(f.blocks[b].Insts, v)
}

// NewPhi adds a phi to b. Operands that are not given here come by AppendArg.
func (f *Func) NewPhi(b Block, t Type, args ...Value) Value {
	v := f.New(OpPhi, t, args...)
	f.At(v).Block = b
	f.blocks[b].Phis = append(f.blocks[b].Phis, v)
	return v
}

// NewBlock makes an empty block.
func (f *Func) NewBlock() Block {
	b := f.numBlocks
	if int(b) == len(f.blocks) {
		f.blocks = append(f.blocks, new(BlockData))
	}
	f.numBlocks++
	f.blocks[b].empty()
	f.graphChanged()
	return b
}

func (b *BlockData) empty() {
	b.Phis, b.Insts, b.Preds, b.Succs = b.Phis[:0], b.Insts[:0], b.Preds[:0], b.Succs[:0]
}

// operandArena hands out operand lists from chunks that outlive a function.
type operandArena struct {
	chunks [][]Value
	used   int
	free   []Value
}

const operandChunk = 4096

func (a *operandArena) reset() { a.used, a.free = 0, nil }

func (a *operandArena) alloc(n int) []Value {
	if n > len(a.free) {
		if n > operandChunk/8 {
			return make([]Value, n)
		}
		if a.used == len(a.chunks) {
			a.chunks = append(a.chunks, make([]Value, operandChunk))
		}
		a.free = a.chunks[a.used]
		a.used++
	}
	list := a.free[:n:n]
	a.free = a.free[n:]
	return list
}
