package regalloc

import "github.com/ingot-wasm/ingot/ssa"

// A port is the entry or exit of a block.
type port int32

func entryPort(b ssa.Block) port { return port(2 * b) }
func exitPort(b ssa.Block) port  { return port(2*b + 1) }

// ports records which value each register holds at each port. A live value
// that no register holds is in its slot, so the record does not grow with the
// number of live values.
type ports struct {
	occupied []ssa.RegSet
	values   []ssa.Value // valid where occupied
	stride   int
}

func (p *ports) reset(blocks int, m *Machine) {
	p.occupied, p.stride = ssa.Cleared(p.occupied, 2*blocks), len(m.Names)
	if n := 2 * blocks * p.stride; len(p.values) < n {
		p.values = make([]ssa.Value, n+n/4)
	}
}

func (p *ports) value(at port, r ssa.Reg) ssa.Value { return p.values[int(at)*p.stride+int(r)] }

func (p *ports) set(at port, r ssa.Reg, v ssa.Value) {
	p.occupied[at] |= 1 << r
	p.values[int(at)*p.stride+int(r)] = v
}

func (p *ports) unset(at port, r ssa.Reg) { p.occupied[at] &^= 1 << r }

// find returns the register that holds v, or noReg.
func (p *ports) find(at port, v ssa.Value) ssa.Reg {
	values := p.values[int(at)*p.stride:]
	for rest := p.occupied[at]; rest != 0; rest &= rest - 1 {
		if r := rest.First(); values[r] == v {
			return r
		}
	}
	return noReg
}
