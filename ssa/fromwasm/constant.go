package fromwasm

import (
	"encoding/binary"
	"math"

	"github.com/ingot-wasm/ingot/wasm"
)

// constant is what the compiler knows of a constant expression's value.
type constant struct {
	bytes [cellSize]byte // of a number, a vector or null; little-endian
	index uint32
	kind  constantKind
}

type constantKind uint8

const (
	knownConstant    constantKind = iota // bytes
	funcConstant                         // a reference to function index
	globalConstant                       // the value of global index, which is imported or computed
	computedConstant                     // an object, or arithmetic on such globals
)

func (c constant) bits() uint64 { return binary.LittleEndian.Uint64(c.bytes[:]) }

func knownBits(bits uint64) (c constant) {
	binary.LittleEndian.PutUint64(c.bytes[:], bits)
	return c
}

// evaluate folds a constant expression as far as the module alone allows.
func (u *Unit) evaluate(e wasm.Expr) constant {
	var in wasm.Instr
	stack := make([]constant, 0, 2)
	for r := wasm.NewReader(e); r.Next(&in); {
		switch in.Op {
		case wasm.OpEnd:
		case wasm.OpI32Const, wasm.OpI64Const, wasm.OpF32Const, wasm.OpF64Const, wasm.OpRefNull:
			stack = append(stack, knownBits(in.Bits))
		case wasm.OpV128Const:
			stack = append(stack, constant{bytes: in.V128})
		case wasm.OpRefFunc:
			stack = append(stack, constant{kind: funcConstant, index: in.Index})
		case wasm.OpGlobalGet:
			value := u.globals[in.Index].initial
			if value.kind == computedConstant {
				value = constant{kind: globalConstant, index: in.Index}
			}
			stack = append(stack, value)
		default:
			if isObjectInstruction(in.Op) {
				return constant{kind: computedConstant}
			}
			n := len(stack) - 2
			stack = append(stack[:n], foldConstants(in.Op, stack[n], stack[n+1]))
		}
	}
	return stack[0]
}

func foldConstants(op wasm.Opcode, x, y constant) constant {
	if x.kind != knownConstant || y.kind != knownConstant {
		return constant{kind: computedConstant}
	}
	var bits uint64
	switch op {
	case wasm.OpI32Add, wasm.OpI64Add:
		bits = x.bits() + y.bits()
	case wasm.OpI32Sub, wasm.OpI64Sub:
		bits = x.bits() - y.bits()
	case wasm.OpI32Mul, wasm.OpI64Mul:
		bits = x.bits() * y.bits()
	default:
		panic("fromwasm: " + op.String() + " in a constant expression")
	}
	if op.Info().Type.Results[0] == wasm.I32 {
		bits = uint64(uint32(bits))
	}
	return knownBits(bits)
}

// initialElement returns what fills a table before any segment is applied.
func (u *Unit) initialElement(table *wasm.Table) constant {
	if len(table.Init.Code) == 0 {
		return constant{}
	}
	return u.evaluate(table.Init)
}

// elemOffset returns where an active segment goes, if that is known. No table
// reaches the largest 32-bit offset, so it stands for all above.
func (u *Unit) elemOffset(elem *wasm.Elem) (offset uint64, known bool) {
	value := u.evaluate(elem.Offset)
	return min(value.bits(), math.MaxUint32), value.kind == knownConstant
}

// element returns one reference of a segment.
func (u *Unit) element(elem *wasm.Elem, i int) constant {
	if i < len(elem.Funcs) {
		return constant{kind: funcConstant, index: elem.Funcs[i]}
	}
	return u.evaluate(elem.Exprs[i])
}
