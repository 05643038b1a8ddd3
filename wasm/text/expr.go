package text

import (
	"cmp"
	"slices"
	"sort"

	"github.com/ingot-wasm/ingot/wasm"
)

// code is the state of translating one expression. Blocks and folded
// instructions nest on a stack of their own, not on Go's.
type code struct {
	out    []byte
	hints  []wasm.BranchHint
	locals namespace

	nests []nest
	// deferred holds, innermost last, the encodings of the folded instructions
	// that are waiting for their operands.
	deferred []byte
	// depth counts the open blocks, and labels gives the count at which each
	// identifier's block opened.
	depth  uint32
	labels map[string]uint32

	traced  int // the function whose origins are wanted
	tracing bool
	origins []origin
}

const noFunction = -1

// origin says where in the text the instruction at an offset of a body is.
type origin struct {
	offset uint32
	pos    int
}

func (c *code) origin(offset uint32) int {
	after := sort.Search(len(c.origins), func(i int) bool { return c.origins[i].offset > offset })
	return c.origins[max(after-1, 0)].pos
}

// nest is an instruction that has begun and not yet ended.
type nest struct {
	state    nestState
	arm      wasm.Opcode // what began the current arm
	hint     branchHint
	pos      int
	deferred int // where its encoding starts in code.deferred
	label    string
	shadowed uint32 // what label meant outside; zero for nothing
}

type nestState uint8

const (
	atTop      nestState = iota
	inBlock              // an arm of a plain block, up to the next or to end
	inOperands           // (op ...)
	inFolded             // (block ...), (loop ...) or (try_table ...)
	beforeArms           // (if ... up to (then, or (try ... up to (do
	inArm                // (then ...), (else ...), (do ...), (catch ...) or (catch_all ...)
	afterArm             // up to the next arm, or the parenthesis of the if or try
)

// armKeywords holds the words that divide or close a block.
var armKeywords = map[string]wasm.Opcode{
	"else": wasm.OpElse, "catch": wasm.OpCatch, "catch_all": wasm.OpCatchAll, "delegate": wasm.OpDelegate, "end": wasm.OpEnd,
}

// firstArm returns the keyword of the first arm of a folded if or try.
func (n *nest) firstArm() string {
	if n.arm == wasm.OpTry {
		return "do"
	}
	return "then"
}

// expr translates instructions up to a parenthesis that it leaves, or else just
// one folded instruction.
func (p *parser) expr(single bool) wasm.Expr {
	p.out, p.hints = p.out[:0], nil
	if p.tracing {
		p.origins = nil
	}
	for more := true; more && (len(p.nests) > 0 || p.tok.kind != tokenClose); more = !single || len(p.nests) > 0 {
		p.step()
	}
	p.emit(&wasm.Instr{Op: wasm.OpEnd}, p.tok.pos, noHint)
	return wasm.Expr{Code: slices.Clone(p.out)}
}

// step takes one instruction, or one piece of a folded one.
func (p *parser) step() {
	top := &nest{}
	if len(p.nests) > 0 {
		top = &p.nests[len(p.nests)-1]
	}
	switch state := top.state; {
	case state == beforeArms && p.acceptOpen(top.firstArm()):
		p.emitDeferred(top)
		p.openLabel(top)
		top.state = inArm
	case p.tok.kind == tokenClose:
		p.closeFolded(top)
	case state == afterArm:
		p.foldedArm(top)
	case state == beforeArms && top.arm == wasm.OpTry:
		p.unexpected("(do ...)")
	case p.tok.kind == tokenOpen:
		p.openFolded()
	case state == inOperands || state == beforeArms:
		p.unexpected(`an operand in parentheses`)
	case state == inBlock && p.tok.kind == tokenWord && top.continuedBy(p.tok.text):
		p.plainArm(top)
	default:
		p.plain()
	}
}

func (n *nest) continuedBy(keyword string) bool {
	op, ok := armKeywords[keyword]
	return ok && op.Follows(n.arm)
}

// plainArm takes a word that divides or closes a plain block.
func (p *parser) plainArm(top *nest) {
	word := p.take()
	op := armKeywords[word.text]
	if op.Info().Imm == wasm.ImmNone || p.next.isIndex() {
		p.repeatedLabel(top)
	}
	p.continueBlock(top, op, word.pos)
}

// foldedArm takes the start of any arm but the first of a folded if or try.
func (p *parser) foldedArm(top *nest) {
	keyword, pos := p.opener(), p.tok.pos
	if keyword == "end" || !top.continuedBy(keyword) {
		p.unexpected(cmp.Or(nextArms[top.arm], `")"`))
	}
	p.open(keyword)
	top.state = inArm
	op := armKeywords[keyword]
	if p.continueBlock(top, op, pos); op == wasm.OpDelegate {
		p.close()
		p.close()
	}
}

var nextArms = map[wasm.Opcode]string{
	wasm.OpIf:    `(else ...) or ")"`,
	wasm.OpTry:   `(catch ...), (catch_all ...), (delegate ...) or ")"`,
	wasm.OpCatch: `(catch ...), (catch_all ...) or ")"`,
}

// continueBlock emits op, which divides or closes the block top, with the
// immediate that it takes.
func (p *parser) continueBlock(top *nest, op wasm.Opcode, pos int) {
	if top.arm = op; op.ClosesBlock() {
		p.closeLabel(top)
		p.nests = p.nests[:len(p.nests)-1]
	}
	in := wasm.Instr{Op: op}
	switch op {
	case wasm.OpCatch:
		in.Index = p.index(&p.tags)
	case wasm.OpDelegate:
		in.Index = p.label()
	}
	p.emit(&in, pos, noHint)
}

func (p *parser) plain() {
	n := nest{state: inBlock, pos: p.tok.pos, hint: p.tok.hint}
	var in wasm.Instr
	n.label = p.instruction(&in, n.hint)
	p.emit(&in, n.pos, n.hint)
	if n.arm = in.Op; in.Op.OpensBlock() {
		p.openLabel(&n)
		p.pushNest(n)
	}
}

func (p *parser) openFolded() {
	hint := p.take().hint
	hint = max(hint, p.tok.hint)
	n := nest{state: inOperands, pos: p.tok.pos, hint: hint, deferred: len(p.deferred)}
	var in wasm.Instr
	n.label = p.instruction(&in, hint)
	p.deferred = wasm.AppendInstr(p.deferred, &in)
	if n.arm = in.Op; in.Op == wasm.OpIf || in.Op == wasm.OpTry {
		n.state = beforeArms
	} else if in.Op.OpensBlock() {
		n.state = inFolded
		p.emitDeferred(&n)
		p.openLabel(&n)
	}
	p.pushNest(n)
}

func (p *parser) closeFolded(top *nest) {
	switch top.state {
	case inBlock:
		p.errorf(top.pos, `unexpected token ")": this block has no end`)
	case beforeArms:
		p.unexpected("(" + top.firstArm() + " ...)")
	case inOperands:
		p.emitDeferred(top)
		p.nests = p.nests[:len(p.nests)-1]
	case inArm:
		top.state = afterArm
	default:
		p.continueBlock(top, wasm.OpEnd, p.tok.pos)
	}
	p.take()
}

func (p *parser) pushNest(n nest) {
	if len(p.nests) == wasm.MaxNesting {
		p.fail(n.pos, wasm.LimitError("nested blocks and folded instructions", wasm.MaxNesting+1, wasm.MaxNesting))
	}
	p.nests = append(p.nests, n)
}

func (p *parser) openLabel(n *nest) {
	p.depth++
	if n.label == "" {
		return
	}
	if p.labels == nil {
		p.labels = map[string]uint32{}
	}
	n.shadowed, p.labels[n.label] = p.labels[n.label], p.depth
}

func (p *parser) closeLabel(n *nest) {
	p.depth--
	if n.label != "" {
		p.labels[n.label] = n.shadowed
	}
}

// repeatedLabel takes the identifier that may follow else, end and the like.
func (p *parser) repeatedLabel(top *nest) {
	if id := p.optionalID(); id.text != "" && id.text != top.label {
		p.errorf(id.pos, "mismatching label %s: it is not that of the innermost block", quote("$"+id.text))
	}
}

func (p *parser) label() uint32 {
	if p.tok.kind != tokenID {
		return p.u32("a label")
	}
	id := p.take()
	if p.labels[id.text] == 0 {
		p.errorf(id.pos, "unknown label %s", quote("$"+id.text))
	}
	return p.depth - p.labels[id.text]
}

// mark notes that the next instruction emitted was written at pos.
func (p *parser) mark(pos int, hint branchHint) {
	offset := uint32(len(p.out))
	if p.tracing {
		p.origins = append(p.origins, origin{offset, pos})
	}
	if hint != noHint {
		p.hints = append(p.hints, wasm.BranchHint{Offset: offset, Likely: hint == likely})
	}
}

func (p *parser) emit(in *wasm.Instr, pos int, hint branchHint) {
	p.mark(pos, hint)
	p.out = wasm.AppendInstr(p.out, in)
}

func (p *parser) emitDeferred(n *nest) {
	p.mark(n.pos, n.hint)
	p.out, p.deferred = append(p.out, p.deferred[n.deferred:]...), p.deferred[:n.deferred]
}
