// Package ssatest interprets and generates SSA functions, so that tests can
// check that a pass keeps a function's behaviour.
//
// It is a compiler internal, not an offered API: it may change in any release.
package ssatest

import (
	"errors"
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/ingot-wasm/ingot/ssa"
)

// maxSteps is how many blocks a run may enter.
const maxSteps = 1 << 20

// word is the bits of a value, zero-extended. Only a V128 has a high half.
type word struct{ low, high uint64 }

type machine struct {
	f      *ssa.Func
	values []word
	memory memory
	trace  strings.Builder
	roots  map[int64]word // by offset in the locals
	threw  bool           // the last call did
}

// errTrapped ends a run that has written its trap to the trace.
var errTrapped = errors.New("trapped")

// Run executes f and describes all that could be seen of it: each call, and the
// return or trap, with the state of memory at that moment. It fails where SSA is
// undefined, as for a division by zero that no check prevented.
//
// Calls, vector ops and machine ops give arbitrary results that depend only on
// their inputs. Memory starts out arbitrary too, and an access is valid if its
// index and offset keep it within MemorySize. Calls that can throw sometimes do,
// and each safepoint moves every object that a value or a root refers to.
func Run(f *ssa.Func, args ...uint64) (trace string, err error) {
	m := &machine{f: f, values: make([]word, f.NumValues()), roots: map[int64]word{}}
	edge := ssa.Edge{Block: ssa.Entry}
	var incoming []word
	for range maxSteps {
		data := f.Block(edge.Block)
		incoming = incoming[:0]
		for _, phi := range data.Phis {
			incoming = append(incoming, m.get(f.At(phi).Args[edge.Index]))
		}
		for i, phi := range data.Phis {
			m.values[phi] = incoming[i]
		}
		for _, v := range data.Insts {
			result, err := m.execute(v, args)
			if errors.Is(err, errTrapped) {
				return m.trace.String(), nil
			} else if err != nil {
				return "", fmt.Errorf("%s: %w", f.Format(v), err)
			}
			m.values[v] = fit(result, f.At(v).Type)
		}
		if len(data.Succs) == 0 {
			return m.trace.String(), nil
		}
		edge = data.Succs[m.successor(f.Terminator(edge.Block))]
	}
	return "", errors.New("no end after many steps")
}

func fit(w word, t ssa.Type) word {
	switch t.Size() {
	case 4:
		return word{low: uint64(uint32(w.low))}
	case 8:
		return word{low: w.low}
	}
	return w
}

func (m *machine) get(v ssa.Value) word {
	in := m.f.At(v)
	if !in.IsConst() {
		return m.values[v]
	}
	if bits, ok := m.f.ConstBits(v); ok {
		return fit(word{low: uint64(bits)}, in.Type)
	}
	name, _ := m.f.Symbol(v)
	bytes, _ := m.f.VectorBytes(v)
	hash := fnv.New64()
	hash.Write(append(bytes[:], name...))
	return word{low: hash.Sum64()}
}

func (m *machine) successor(in *ssa.Inst) int {
	switch in.Op {
	case ssa.OpJump:
		return 0
	case ssa.OpCatch:
		if m.threw {
			return 1
		}
		return 0
	case ssa.OpSwitch:
		table := m.f.SwitchTable(in)
		return int(table[min(m.get(in.Args[0]).low, uint64(len(table)-1))])
	}
	if m.get(in.Args[0]).low != 0 {
		return 0
	}
	return 1
}

func (m *machine) execute(v ssa.Value, params []uint64) (word, error) {
	in := m.f.At(v)
	if in.Op.IsAtomic() {
		return m.atomic(in)
	}
	switch in.Op {
	case ssa.OpCarry, ssa.OpBorrow:
		return m.carryOut(in), nil
	case ssa.OpParam:
		return word{low: params[in.Aux]}, nil
	case ssa.OpLoad, ssa.OpLoadS, ssa.OpStore:
		return m.access(in)
	case ssa.OpSelect:
		if m.get(in.Args[2]).low != 0 {
			return m.get(in.Args[0]), nil
		}
		return m.get(in.Args[1]), nil
	case ssa.OpTrapIf, ssa.OpTrap:
		if in.Op == ssa.OpTrapIf && m.get(in.Args[0]).low == 0 {
			return word{}, nil
		}
		m.observe(fmt.Sprint("trap ", in.Aux), nil)
		return word{}, errTrapped
	case ssa.OpReturn:
		m.observe("return", in.Args)
	case ssa.OpTailCall:
		m.observe("tail call", in.Args)
	case ssa.OpCall:
		return m.call(v), nil
	case ssa.OpResult:
		if m.threw {
			return word{}, nil
		}
	case ssa.OpRefAt, ssa.OpRefOffset:
		return m.get(in.Args[0]), nil
	case ssa.OpGetRoot:
		return m.roots[in.Aux], nil
	case ssa.OpSetRoot:
		m.roots[in.Aux] = m.get(in.Args[0])
	}
	if in.Op < ssa.OpAdd || in.Op > ssa.OpTruncSatU {
		return m.opaque(in), nil
	}
	x, y := m.get(in.Args[0]).low, m.get(in.Args[len(in.Args)-1]).low
	result, err := Compute(in, m.f.At(in.Args[0]).Type, x, y)
	return word{low: result}, err
}

func (m *machine) observe(event string, args []ssa.Value) {
	m.trace.WriteString(event)
	for _, arg := range args {
		w := m.get(arg)
		fmt.Fprintf(&m.trace, " %#x", w.low)
		if w.high != 0 {
			fmt.Fprintf(&m.trace, "_%016x", w.high)
		}
	}
	fmt.Fprintf(&m.trace, "; memory %x\n", m.memory.digest)
}

func (m *machine) opaque(in *ssa.Inst) word {
	h := mix(uint64(in.Op), uint64(erased(in.Type)), uint64(in.Cond), uint64(in.Size), uint64(in.Lane), uint64(in.Mode))
	if in.Op != ssa.OpCall {
		h = mix(h, uint64(in.Aux))
	}
	for i, arg := range in.Args {
		if i == 1 && m.f.Info(in.Op).Commutative {
			i = 0
		}
		w := m.get(arg)
		h += mix(uint64(i), w.low, w.high)
	}
	return word{mix(h), mix(h, 1)}
}

// mix hashes its arguments.
func mix(parts ...uint64) uint64 {
	var h uint64
	for _, part := range parts {
		h = (h + part + 1) * 0x9e3779b97f4a7c15
		h ^= h >> 31
	}
	return h
}
