package opt

import (
	"math"

	"github.com/ingot-wasm/ingot/ssa"
)

const (
	// maxStoresPassed bounds the search for what a load would read.
	maxStoresPassed = 12
	// maxAbsorbedOffset keeps an offset fit for a displacement, beside a base.
	maxAbsorbedOffset = 1 << 28
)

// simplifyAccess moves constants from the index to the offset, and drops work
// on bits that a store leaves out.
func (s *simplifier) simplifyAccess(in *ssa.Inst) {
	f, index := s.f, &in.Args[len(in.Args)-1]
	if c, ok := f.ConstBits(*index); ok {
		if c != 0 && in.Access == ssa.Free {
			*index, in.Aux = f.Const(ssa.I32, 0), in.Aux+int64(uint32(c))
		}
	} else if x, c, ok := s.exactSum(*index); ok && in.Aux+c < maxAbsorbedOffset {
		*index, in.Aux = x, in.Aux+c
	}
	if in.Op == ssa.OpStore && f.At(in.Args[0]).Type.IsInt() && in.Size < 8 {
		in.Args[0] = s.demand(in.Args[0], lowBytes(in.Size))
		if value := f.At(in.Args[0]); value.Op == ssa.OpWrap || isExtension(value) {
			in.Args[0] = value.Args[0]
		}
	}
}

// exactSum reports whether the I32 v is x plus a constant, without wrapping.
func (s *simplifier) exactSum(v ssa.Value) (x ssa.Value, c int64, ok bool) {
	if x, c, ok = s.match(v, ssa.OpAdd); ok {
		return x, c, c > 0 && s.ones(x)+uint64(c) <= math.MaxUint32
	}
	x, c, ok = s.match(v, ssa.OpOr)
	return x, c, ok && c > 0 && s.ones(x)&uint64(c) == 0
}

// location is where an access starts, modulo 2^32, relative to two values.
type location struct {
	base, root ssa.Value
	offset     uint32
}

func (s *simplifier) locate(in *ssa.Inst) location {
	base, index := in.Address()
	if c, ok := s.f.ConstBits(index); ok {
		return location{base, 0, uint32(c + in.Aux)}
	}
	if x, c, ok := s.match(index, ssa.OpAdd); ok {
		return location{base, x, uint32(c + in.Aux)}
	}
	return location{base, index, uint32(in.Aux)}
}

// misses reports whether write cannot change what the access at here reads.
func (s *simplifier) misses(write, access *ssa.Inst, here location) bool {
	if !write.Heap.Overlaps(access.Heap) {
		return true
	}
	// Only a plain store keeps to its own bytes: at an atomic, other threads' writes arrive.
	if write.Op != ssa.OpStore || access.Size == 0 {
		return false
	}
	there := s.locate(write)
	return there.base == here.base && there.root == here.root &&
		there.offset-here.offset >= uint32(access.Size) && here.offset-there.offset >= uint32(write.Size)
}

// lastWrite searches back for the latest write that may touch the access. It
// stops early at the version since, and reports whether it got there.
func (s *simplifier) lastWrite(access *ssa.Inst, since version) (write *ssa.Inst, reached bool) {
	at := s.memory.now[bucketOf(access.Heap)]
	if at == since || at < 0 {
		return nil, at == since
	}
	here := s.locate(access)
	for range maxStoresPassed {
		if write = s.f.At(ssa.Value(at)); !s.misses(write, access, here) {
			return write, false
		}
		if at = s.values[at].version; at == since || at < 0 {
			break
		}
	}
	return nil, at == since
}

// read numbers an instruction that reads memory. An access that succeeded once
// cannot trap again, because memories never shrink.
func (s *simplifier) read(v ssa.Value, in *ssa.Inst) ssa.Value {
	earlier := *s.dominatingEntry(in)
	if in.Heap != ssa.HeapNone {
		// No version is zero, as that of a missing entry is.
		store, unwritten := s.lastWrite(in, s.values[earlier].version)
		if store != nil {
			if value := s.forward(store, in); value != 0 {
				return value
			}
		}
		if unwritten {
			return earlier
		}
	} else if earlier != 0 {
		return earlier
	}
	s.values[v] = valueFacts{version: s.memory.now[bucketOf(in.Heap)], shadowed: earlier}
	if in.Op == ssa.OpLoad {
		s.values[v].zeros = ^lowBytes(in.Size)
	}
	*s.table.entry(s.f, in) = v
	return v
}

func sameBaseAndIndex(a, b *ssa.Inst) bool {
	base, index := a.Address()
	otherBase, otherIndex := b.Address()
	return base == otherBase && index == otherIndex
}

// forward returns what load reads if it lies within store, and else 0.
func (s *simplifier) forward(store, load *ssa.Inst) ssa.Value {
	if store.Op != ssa.OpStore || load.Op != ssa.OpLoad && load.Op != ssa.OpLoadS || !sameBaseAndIndex(store, load) {
		return 0
	}
	value, skipped := store.Args[0], load.Aux-store.Aux
	from, to := s.f.At(value).Type, load.Type
	switch whole := load.Size == to.Size() && load.Size == from.Size(); {
	case skipped < 0 || skipped+int64(load.Size) > int64(store.Size):
		return 0
	case whole && from == to:
		return value
	case whole && from != ssa.Ref && to != ssa.Ref: // only dead code mixes a reference with a number
		return s.emit(ssa.OpBitcast, to, value)
	case !from.IsInt() || !to.IsInt():
		return 0
	}
	value = s.emitWith(ssa.OpShrU, value, 8*skipped)
	if from == ssa.I64 && to == ssa.I32 {
		value = s.emit(ssa.OpWrap, to, value)
	} else if from != to {
		value = s.emit(ssa.OpExtendU, to, value)
	}
	if load.Op == ssa.OpLoad {
		return s.emitWith(ssa.OpAnd, value, int64(lowBytes(load.Size)))
	}
	extended := s.f.New(ssa.OpSignExtend, to, value)
	s.f.At(extended).Size = load.Size
	return s.place(extended)
}

// write gives memory a new version, or returns 0 if a store changes nothing.
func (s *simplifier) write(v ssa.Value, in *ssa.Inst) ssa.Value {
	if in.Op == ssa.OpStore && in.Access == ssa.Free && s.holdsAlready(in) {
		return 0
	}
	s.values[v].version = s.memory.now[bucketOf(in.Heap)]
	s.memory.change(writtenBuckets(in), version(v))
	return v
}

// holdsAlready reports whether a store's value was read from its place, or
// written there, and is still there.
func (s *simplifier) holdsAlready(store *ssa.Inst) bool {
	samePlace := func(other *ssa.Inst) bool {
		return other.Heap == store.Heap && other.Aux == store.Aux && other.Size == store.Size && sameBaseAndIndex(other, store)
	}
	var since version
	if load := s.f.At(store.Args[0]); load.Op == ssa.OpLoad && samePlace(load) {
		since = s.values[store.Args[0]].version
	}
	last, unwritten := s.lastWrite(store, since)
	return unwritten || last != nil && last.Op == ssa.OpStore && last.Args[0] == store.Args[0] && samePlace(last)
}
