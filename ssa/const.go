package ssa

import "slices"

// pools holds what instructions refer to by number, because it does not fit Aux.
type pools struct {
	scalars  scalarTable
	vectorOf map[[16]byte]Value
	symbolOf map[string]Value

	vectors [][16]byte
	symbols []string
	tables  [][]int32
	results [][]Type
}

func (p *pools) reset() {
	p.scalars.reset()
	p.vectorOf, p.symbolOf = emptied(p.vectorOf), emptied(p.symbolOf)
	p.vectors, p.symbols, p.tables = p.vectors[:0], p.symbols[:0], p.tables[:0]
	p.results = append(p.results[:0], nil)
}

// emptied drops a large map, because clearing costs its capacity every time.
func emptied[K comparable](m map[K]Value) map[K]Value {
	if m == nil || len(m) > 200 {
		return map[K]Value{}
	}
	clear(m)
	return m
}

// Const returns the constant of type t with the given bits. Its Aux holds them
// sign-extended from the type's size. The only V128 it can make is zero.
func (f *Func) Const(t Type, bits int64) Value {
	switch t {
	case I32, F32, Ref:
		bits = int64(int32(bits))
	case V128:
		return f.VectorConst([16]byte{})
	}
	slot := f.pools.scalars.find(t, bits)
	if slot.value != 0 {
		return slot.value
	}
	v := f.New(OpConst, t)
	f.At(v).Aux = bits
	*slot = scalarSlot{bits, v, t}
	f.pools.scalars.added()
	return v
}

// ConstBits returns the bits of v if it is a scalar constant.
func (f *Func) ConstBits(v Value) (bits int64, ok bool) {
	in := f.At(v)
	return in.Aux, in.Op == OpConst && in.Type != V128
}

// IsConstBits reports whether v is the scalar constant with these bits.
func (f *Func) IsConstBits(v Value, bits int64) bool {
	have, ok := f.ConstBits(v)
	return ok && have == bits
}

// VectorConst returns the V128 constant with these bytes.
func (f *Func) VectorConst(bytes [16]byte) Value {
	v := f.pools.vectorOf[bytes]
	if v == 0 {
		v = f.New(OpConst, V128)
		f.At(v).Aux = int64(len(f.pools.vectors))
		f.pools.vectors = append(f.pools.vectors, bytes)
		f.pools.vectorOf[bytes] = v
	}
	return v
}

// VectorBytes returns the bytes of v if it is a V128 constant.
func (f *Func) VectorBytes(v Value) (bytes [16]byte, ok bool) {
	if in := f.At(v); in.Op == OpConst && in.Type == V128 {
		return f.pools.vectors[in.Aux], true
	}
	return bytes, false
}

// Addr returns the address of a symbol.
func (f *Func) Addr(symbol string) Value {
	v := f.pools.symbolOf[symbol]
	if v == 0 {
		v = f.New(OpAddr, I64)
		f.At(v).Aux = int64(len(f.pools.symbols))
		f.pools.symbols = append(f.pools.symbols, symbol)
		f.pools.symbolOf[symbol] = v
	}
	return v
}

// Symbol returns the name of the symbol if v is an OpAddr.
func (f *Func) Symbol(v Value) (name string, ok bool) {
	if in := f.At(v); in.Op == OpAddr {
		return f.pools.symbols[in.Aux], true
	}
	return "", false
}

// NewSwitchTable returns the Aux of a switch with this table, which it keeps.
func (f *Func) NewSwitchTable(successors []int32) int64 {
	f.pools.tables = append(f.pools.tables, successors)
	return int64(len(f.pools.tables) - 1)
}

// SwitchTable gives the successor number for each value of a switch's operand.
// The last entry also serves every larger value. The table must not be changed.
func (f *Func) SwitchTable(in *Inst) []int32 { return f.pools.tables[in.Aux] }

// SetCallResults sets the types that a call returns. The call is the first
// result, and an OpResult picks any other.
func (f *Func) SetCallResults(in *Inst, results []Type) {
	in.Type, in.Aux = Void, 0
	if len(results) > 0 {
		in.Type = results[0]
	}
	if len(results) > 1 {
		in.Aux = int64(len(f.pools.results))
		f.pools.results = append(f.pools.results, slices.Clone(results))
	}
}

// CallResults returns the types that a call returns.
func (f *Func) CallResults(in *Inst) []Type {
	if in.Aux == 0 {
		return in.Type.List()
	}
	return f.pools.results[in.Aux]
}
