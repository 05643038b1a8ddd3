package fromgo

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/ssa"
)

// machine interprets translated functions, so that this package is tested apart
// from the optimiser and the back ends. It is strict where SSA is undefined.
type machine struct {
	program *Program
	funcs   map[string]*ssa.Func
	symbols map[string]uint64
	memory  []byte
}

var errOutOfRange = errors.New("out of range")

func newMachine(p *Program) *machine {
	return &machine{program: p, funcs: map[string]*ssa.Func{}, symbols: map[string]uint64{}, memory: make([]byte, 16)}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (m *machine) allocate(contents []byte) uint64 {
	m.memory = append(m.memory, contents...)
	return uint64(len(m.memory) - len(contents))
}

func (m *machine) address(name string) uint64 {
	if m.symbols[name] == 0 {
		symbol, err := m.program.Data(name)
		must(err)
		m.symbols[name] = m.allocate(append(symbol.Bytes, make([]byte, symbol.Size)...))
	}
	return m.symbols[name]
}

func (m *machine) call(name string, args []uint64) []uint64 {
	switch name {
	case outOfRangeSymbol:
		panic(errOutOfRange)
	case moveSymbol:
		copy(m.memory[args[0]:], m.memory[args[1]:][:args[2]])
		return nil
	case fillSymbol:
		copy(m.memory[args[0]:], slices.Repeat([]byte{byte(args[1])}, int(args[2])))
		return nil
	}
	if m.funcs[name] == nil {
		f := new(ssa.Func)
		f.Reset(name)
		must(m.program.Translate(name, f))
		must(f.Verify())
		m.funcs[name] = f
	}
	return m.run(m.funcs[name], args)
}

func (m *machine) run(f *ssa.Func, params []uint64) []uint64 {
	frame := m.allocate(slices.Repeat([]byte{0xa5}, int(f.Locals)))
	values := make([]uint64, f.NumValues())
	get := func(v ssa.Value) uint64 {
		if name, ok := f.Symbol(v); ok {
			return m.address(name)
		}
		if bits, ok := f.ConstBits(v); ok {
			return truncated(uint64(bits), f.At(v).Type)
		}
		return values[v]
	}
	var results []uint64
	for edge := (ssa.Edge{Block: ssa.Entry}); ; {
		block := f.Block(edge.Block)
		var incoming []uint64
		for _, phi := range block.Phis {
			incoming = append(incoming, get(f.At(phi).Args[edge.Index]))
		}
		for i, phi := range block.Phis {
			values[phi] = incoming[i]
		}
		for _, v := range block.Insts {
			in := f.At(v)
			callee, operands := "", in.Args
			if in.Op == ssa.OpCall {
				callee, _ = f.Symbol(operands[0])
				operands = operands[1:]
			}
			var args []uint64
			for _, arg := range operands {
				args = append(args, get(arg))
			}
			switch in.Op {
			case ssa.OpParam:
				values[v] = params[in.Aux]
			case ssa.OpSlot:
				values[v] = frame + uint64(in.Aux)
			case ssa.OpCall:
				results = append(m.call(callee, args), 0)
				values[v] = results[0]
			case ssa.OpResult:
				values[v] = results[in.Aux]
			case ssa.OpJump:
				edge = block.Succs[0]
			case ssa.OpBranch:
				edge = block.Succs[1-min(args[0], 1)]
			case ssa.OpReturn:
				return args
			default:
				values[v] = truncated(m.compute(in, f.At(in.Args[0]).Type, append(args, 0)), in.Type)
			}
		}
	}
}

func truncated(v uint64, t ssa.Type) uint64 { return v << (64 - t.Bits()) >> (64 - t.Bits()) }
func signed(v uint64, bits int) int64       { return int64(v) << (64 - bits) >> (64 - bits) }

func (m *machine) compute(in *ssa.Inst, operand ssa.Type, args []uint64) uint64 {
	x, y := args[0], args[1]
	sx, sy, count := signed(x, operand.Bits()), signed(y, operand.Bits()), y%uint64(operand.Bits())
	switch in.Op {
	case ssa.OpLoad, ssa.OpLoadS:
		var word [8]byte
		copy(word[:], m.memory[x+uint64(in.Aux):][:in.Size])
		if in.Op == ssa.OpLoadS {
			return uint64(signed(binary.LittleEndian.Uint64(word[:]), 8*int(in.Size)))
		}
		return binary.LittleEndian.Uint64(word[:])
	case ssa.OpStore:
		copy(m.memory[y+uint64(in.Aux):][:in.Size], binary.LittleEndian.AppendUint64(nil, x))
		return 0
	case ssa.OpDivU:
		return x / y
	case ssa.OpRemU:
		return x % y
	case ssa.OpDivS, ssa.OpRemS:
		if sy == -1 && x == 1<<(operand.Bits()-1) {
			panic("signed division overflows")
		}
		return uint64(map[ssa.Op]int64{ssa.OpDivS: sx / sy, ssa.OpRemS: sx % sy}[in.Op])
	case ssa.OpSignExtend:
		return uint64(signed(x, 8*int(in.Size)))
	case ssa.OpSelect:
		return args[1-min(args[2], 1)]
	case ssa.OpCmp:
		holds := map[ssa.Cond]bool{ssa.Eq: x == y, ssa.LtS: sx < sy, ssa.GtS: sx > sy, ssa.LtU: x < y, ssa.GtU: x > y}
		if holds[in.Cond&^1] != (in.Cond&1 != 0) { // each odd relation negates the one before
			return 1
		}
		return 0
	}
	result, ok := map[ssa.Op]uint64{
		ssa.OpAdd: x + y, ssa.OpSub: x - y, ssa.OpMul: x * y, ssa.OpAnd: x & y, ssa.OpOr: x | y, ssa.OpXor: x ^ y,
		ssa.OpShl: x << count, ssa.OpShrU: x >> count, ssa.OpShrS: uint64(sx >> count),
		ssa.OpWrap: x, ssa.OpExtendU: x, ssa.OpExtendS: uint64(sx),
	}[in.Op]
	if !ok {
		panic(fmt.Sprint("unexpected op ", ssa.GenericOps[in.Op].Name))
	}
	return result
}
