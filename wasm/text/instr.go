package text

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// opcodes finds an instruction by name. What divides or closes a block is part
// of that block. Where two opcodes share a name, the immediates choose.
var opcodes = func() map[string]wasm.Opcode {
	byName := make(map[string]wasm.Opcode, wasm.NumOpcodes)
	for op := wasm.OpInvalid + 1; op < wasm.NumOpcodes; op++ {
		if _, taken := byName[op.String()]; !taken && !op.DividesBlock() && !op.ClosesBlock() {
			byName[op.String()] = op
		}
	}
	return byName
}()

// instruction takes an operator and its immediates. It returns a block's label.
func (p *parser) instruction(in *wasm.Instr, hint branchHint) (label string) {
	in.Op = p.operator(hint)
	switch info := in.Op.Info(); info.Imm {
	case wasm.ImmNone:
		if in.Op == wasm.OpSelect && p.opener() == "result" {
			in.Op = wasm.OpSelectT
			if types := p.typeLists("result", nil); len(types) == 1 {
				in.Type = types[0]
			}
		}
	case wasm.ImmBlock:
		label = p.optionalID().text
		in.Block = p.blockType()
	case wasm.ImmTryTable:
		label = p.optionalID().text
		in.Block, in.Catches = p.blockType(), p.catches()
	case wasm.ImmTag:
		in.Index = p.index(&p.tags)
	case wasm.ImmLabel:
		in.Index = p.label()
	case wasm.ImmLabels:
		for more := true; more; more = p.tok.isIndex() {
			in.Labels = append(in.Labels, p.label())
		}
	case wasm.ImmFunc:
		in.Index = p.index(&p.funcs)
	case wasm.ImmIndirect:
		in.Index2 = p.optionalIndex(&p.tables)
		in.Index = p.typeUse(nil)
	case wasm.ImmLocal:
		in.Index = p.index(&p.locals)
	case wasm.ImmGlobal:
		in.Index = p.index(&p.globals)
	case wasm.ImmTable:
		in.Index = p.optionalIndex(&p.tables)
	case wasm.ImmTableInit:
		if p.next.isIndex() {
			in.Index2 = p.index(&p.tables)
		}
		in.Index = p.index(&p.elems)
	case wasm.ImmTableCopy:
		if p.tok.isIndex() {
			in.Index, in.Index2 = p.index(&p.tables), p.index(&p.tables)
		}
	case wasm.ImmElem:
		in.Index = p.index(&p.elems)
	case wasm.ImmMemory:
		in.Index = p.memoryIndex(p.tok.isIndex())
	case wasm.ImmMemoryInit:
		in.Index2 = p.memoryIndex(p.tok.isIndex() && p.next.isIndex())
		in.Index = p.index(&p.datas)
	case wasm.ImmMemoryCopy:
		written := p.tok.isIndex()
		in.Index, in.Index2 = p.memoryIndex(written), p.memoryIndex(written)
	case wasm.ImmData:
		in.Index = p.index(&p.datas)
	case wasm.ImmMemArg:
		in.Index = p.memoryIndex(p.tok.isIndex())
		p.memArg(in)
	case wasm.ImmMemArgLane:
		in.Index = p.memoryIndex(p.tok.isIndex() && (p.next.isUnsigned() || p.next.isMemArg()))
		p.memArg(in)
		in.Lane = p.lane()
	case wasm.ImmLane:
		in.Lane = p.lane()
	case wasm.ImmI32, wasm.ImmI64, wasm.ImmF32, wasm.ImmF64:
		in.Bits = p.constant(info.Type.Results[0], false).Lo
	case wasm.ImmV128:
		v := p.constant(wasm.V128, false)
		binary.LittleEndian.PutUint64(in.V128[:8], v.Lo)
		binary.LittleEndian.PutUint64(in.V128[8:], v.Hi)
	case wasm.ImmShuffle:
		for i := range in.V128 {
			in.V128[i] = p.lane()
		}
	case wasm.ImmHeapType:
		in.Type = wasm.RefType(p.heapType(), true)
	case wasm.ImmCast:
		if in.Type = p.refType(); in.Type.Nullable() {
			in.Op = nullableCasts[in.Op]
		}
	case wasm.ImmBrOnCast:
		in.Index, in.Type2, in.Type = p.label(), p.refType(), p.refType()
	case wasm.ImmType:
		in.Index = p.index(&p.types)
	case wasm.ImmField:
		in.Index = p.index(&p.types)
		in.Index2 = p.index(&namespace{what: "field", indices: p.fieldNames[in.Index]})
	case wasm.ImmArrayFixed:
		in.Index, in.Index2 = p.index(&p.types), p.u32("a number of elements")
	case wasm.ImmArrayData:
		in.Index, in.Index2 = p.index(&p.types), p.index(&p.datas)
	case wasm.ImmArrayElem:
		in.Index, in.Index2 = p.index(&p.types), p.index(&p.elems)
	case wasm.ImmArrayCopy:
		in.Index, in.Index2 = p.index(&p.types), p.index(&p.types)
	}
	return label
}

var nullableCasts = map[wasm.Opcode]wasm.Opcode{wasm.OpRefTest: wasm.OpRefTestNull, wasm.OpRefCast: wasm.OpRefCastNull}

var catchKinds = map[string]wasm.CatchKind{
	"catch": wasm.CatchTag, "catch_ref": wasm.CatchTagRef, "catch_all": wasm.CatchAll, "catch_all_ref": wasm.CatchAllRef,
}

func (p *parser) catches() (clauses []wasm.Catch) {
	for {
		kind, ok := catchKinds[p.opener()]
		if !ok {
			return clauses
		}
		p.open(kind.String())
		c := wasm.Catch{Kind: kind}
		if kind.HasTag() {
			c.Tag = p.index(&p.tags)
		}
		c.Label = p.label()
		p.close()
		clauses = append(clauses, c)
	}
}

func (p *parser) operator(hint branchHint) wasm.Opcode {
	tok := p.tok
	op, ok := opcodes[tok.text]
	if tok.kind != tokenWord {
		p.unexpected("an instruction")
	}
	if !ok {
		if why, misplaced := misplacedKeywords[tok.text]; misplaced {
			p.errorf(tok.pos, "unexpected token %s: %s", quote(tok.text), why)
		}
		p.refuseUnsupported(tok)
		p.errorf(tok.pos, "unknown operator %s%s", quote(tok.text), renamedOperator(tok.text))
	}
	if hint != noHint && op != wasm.OpIf && op != wasm.OpBrIf {
		p.fail(tok.pos, &wasm.Error{Kind: wasm.Invalid, Message: "invalid target: a branch hint is for if or br_if, not " + op.String()})
	}
	p.requireWord(op.Info().Feature)
	p.take()
	return op
}

// misplacedKeywords explains the words that turn up where an instruction should.
var misplacedKeywords = map[string]string{
	"type":          "it must come before parameters and results",
	"param":         "parameters must come before results, locals and instructions",
	"result":        "results must come before locals and instructions",
	"local":         "locals must come before a function's instructions",
	"then":          "it belongs in (if ...), after the condition",
	"else":          "no if is waiting for it",
	"end":           "no block is waiting for it",
	"do":            "it belongs in (try ...), after the block's type",
	"catch":         "no try or try_table is waiting for it",
	"catch_all":     "no try or try_table is waiting for it",
	"catch_ref":     "it belongs in try_table, after the block's type",
	"catch_all_ref": "it belongs in try_table, after the block's type",
	"delegate":      "no try without a catch is waiting for it",
}

// renamedOperator helps with the names from before WebAssembly 1.0, which many
// tutorials still show.
func renamedOperator(old string) string {
	now := map[string]string{"grow_memory": "memory.grow", "current_memory": "memory.size"}[old]
	if verb, noun, ok := strings.Cut(old, "_"); ok && (noun == "local" || noun == "global") {
		now = noun + "." + verb
	}
	if _, ok := opcodes[now]; !ok {
		return ""
	}
	return ": it is now called " + now
}

// memoryIndex takes the memory that an instruction names, if one is written.
func (p *parser) memoryIndex(written bool) uint32 {
	if !written {
		return 0
	}
	p.require(p.tok.pos, wasm.MultiMemory, "a memory index")
	return p.index(&p.memories)
}

func (p *parser) lane() uint8 { return uint8(p.number(parseUint, 8, "a lane index")) }

func (p *parser) memArg(in *wasm.Instr) {
	in.MemOffset = p.keyedNumber("offset=", 0, "an offset")
	pos := p.tok.pos
	align := p.keyedNumber("align=", uint64(in.Op.Info().Width), "an alignment")
	if bits.OnesCount64(align) != 1 {
		p.errorf(pos, "alignment must be a power of two, found %d", align)
	}
	in.Align = uint8(bits.TrailingZeros64(align))
}

// keyedNumber takes a word like offset=8.
func (p *parser) keyedNumber(key string, otherwise uint64, want string) uint64 {
	if p.tok.kind != tokenWord || !strings.HasPrefix(p.tok.text, key) {
		return otherwise
	}
	return p.number(func(word string, bits int) (uint64, error) { return parseUint(word[len(key):], bits) }, p.sizeBits(), want)
}
