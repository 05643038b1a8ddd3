package text

import (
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
	return c.origins[after-1].pos
}

// nest is an instruction that has begun and not yet ended.
type nest struct {
	state    nestState
	hint     branchHint
	pos      int
	deferred int // where its encoding starts in code.deferred
	label    string
	shadowed uint32 // what label meant outside; zero for nothing
}

type nestState uint8

const (
	atTop       nestState = iota
	inBlock               // block, loop or else, up to end
	inIf                  // if, up to else or end
	inOperands            // (op ...)
	inFolded              // (block ...) or (loop ...)
	inCondition           // (if ..., up to (then
	inThen                // (then ...)
	afterThen             // up to (else or the if's parenthesis
	inElse                // (else ...)
	afterElse             // up to the if's parenthesis
)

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
	p.emitOp(wasm.OpEnd, p.tok.pos)
	return wasm.Expr{Code: slices.Clone(p.out)}
}

// step takes one instruction, or one piece of a folded one.
func (p *parser) step() {
	top := &nest{}
	if len(p.nests) > 0 {
		top = &p.nests[len(p.nests)-1]
	}
	pos := p.tok.pos
	switch state := top.state; {
	case state == inCondition && p.acceptOpen("then"):
		p.emitDeferred(top)
		p.openLabel(top)
		top.state = inThen
	case state == afterThen && p.acceptOpen("else"):
		p.emitOp(wasm.OpElse, pos)
		top.state = inElse
	case p.tok.kind == tokenClose:
		p.closeFolded(top)
	case state == afterThen:
		p.unexpected(`(else ...) or ")"`)
	case state == afterElse:
		p.unexpected(`")"`)
	case p.tok.kind == tokenOpen:
		p.openFolded()
	case state == inOperands || state == inCondition:
		p.unexpected(`an operand in parentheses`)
	case state == inIf && p.acceptWord("else"):
		p.repeatedLabel(top)
		p.emitOp(wasm.OpElse, pos)
		top.state = inBlock
	case (state == inIf || state == inBlock) && p.acceptWord("end"):
		p.repeatedLabel(top)
		p.endBlock(top, pos)
	default:
		p.plain()
	}
}

func (p *parser) plain() {
	n := nest{state: inBlock, pos: p.tok.pos, hint: p.tok.hint}
	var in wasm.Instr
	n.label = p.instruction(&in, n.hint)
	p.mark(n.pos, n.hint)
	p.out = wasm.AppendInstr(p.out, &in)
	if in.Op.Info().Imm == wasm.ImmBlock {
		if in.Op == wasm.OpIf {
			n.state = inIf
		}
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
	if in.Op == wasm.OpIf {
		n.state = inCondition
	} else if in.Op.Info().Imm == wasm.ImmBlock {
		n.state = inFolded
		p.emitDeferred(&n)
		p.openLabel(&n)
	}
	p.pushNest(n)
}

func (p *parser) closeFolded(top *nest) {
	switch top.state {
	case inBlock, inIf:
		p.errorf(top.pos, `unexpected token ")": this block has no end`)
	case inCondition:
		p.unexpected("(then ...)")
	case inOperands:
		p.emitDeferred(top)
		p.nests = p.nests[:len(p.nests)-1]
	case inThen:
		top.state = afterThen
	case inElse:
		top.state = afterElse
	default:
		p.endBlock(top, p.tok.pos)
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

func (p *parser) endBlock(top *nest, pos int) {
	p.emitOp(wasm.OpEnd, pos)
	p.depth--
	if top.label != "" {
		p.labels[top.label] = top.shadowed
	}
	p.nests = p.nests[:len(p.nests)-1]
}

// repeatedLabel takes the identifier that may follow else or end.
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

func (p *parser) emitOp(op wasm.Opcode, pos int) {
	p.mark(pos, noHint)
	p.out = wasm.AppendInstr(p.out, &wasm.Instr{Op: op})
}

func (p *parser) emitDeferred(n *nest) {
	p.mark(n.pos, n.hint)
	p.out, p.deferred = append(p.out, p.deferred[n.deferred:]...), p.deferred[:n.deferred]
}
