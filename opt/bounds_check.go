package opt

import (
	"math"

	"github.com/ingot-wasm/ingot/ssa"
)

const (
	// maxBoundsConstant and maxBoundsDepth keep sums of constants from overflowing,
	// and the work on each check small.
	maxBoundsConstant = 1 << 40
	maxBoundsDepth    = 4
)

// boundsKey names the checks that can be compared.
type boundsKey struct {
	root ssa.Value // what the addresses are constants away from; 0 if they are constant
	// place and offset say where the limit is loaded from. If it is not loaded,
	// place is the limit and offset is notLoaded.
	place  ssa.Value
	offset int64
	mode   uint8
}

const notLoaded = math.MinInt64

// boundsCheck is a check in terms of its root. The address is root + start,
// wrapping as the root's type does. Once the check has passed, adding up to
// proven - start to that does not wrap and gives a safe address; the accesses
// that rely on it reach needed - start.
type boundsCheck struct {
	key                   boundsKey
	start, needed, proven int64
	cond                  ssa.Value
	address               ssa.Value // the side of cond that is not the limit
	bound                 ssa.Value // the limit, before anything is subtracted
}

func (c boundsCheck) covers(other boundsCheck) bool {
	return c.start <= other.start && other.needed <= c.proven
}

// fenceReach is half of a fence's slack. Nearby addresses may use one half, and
// the steps of a loop the other.
func fenceReach(fence *ssa.Inst) int64 { return 1 << fence.Lane >> 1 }

func parseBoundsCheck(f *ssa.Func, in *ssa.Inst) (c boundsCheck, ok bool) {
	if !isBoundsCheck(in) {
		return c, false
	}
	c.cond = in.Args[0]
	switch cmp := f.At(c.cond); {
	case cmp.Op != ssa.OpCmp || f.At(cmp.Args[0]).Type != ssa.I64:
		return c, false
	case cmp.Cond == ssa.GtU:
		c.address, c.bound = cmp.Args[0], cmp.Args[1]
	case cmp.Cond == ssa.LtU:
		c.address, c.bound = cmp.Args[1], cmp.Args[0]
	default:
		return c, false
	}
	var length int64
	if size, added := splitSum(f, c.bound); added < 0 && in.Mode == ssa.ExactBounds {
		c.bound, length = size, -added
	}
	c.key = boundsKey{root: c.address, place: c.bound, offset: notLoaded, mode: in.Mode}
	if load := f.At(c.bound); load.Access != ssa.NoAccess {
		if base, index := load.Address(); f.IsConstBits(index, 0) {
			c.key.place, c.key.offset = base, load.Aux
		}
	}

	root, added := splitSum(f, c.address)
	if k, known := f.ConstBits(c.address); known && uint64(k) < maxBoundsConstant {
		root, added, length = 0, 0, length+k
	} else if f.At(root).Op == ssa.OpExtendU && added >= 0 {
		// This sum cannot wrap, but one within the extension can.
		length += added
		root, added = splitSum(f, f.At(root).Args[0])
	}
	c.key.root, c.start, c.needed, c.proven = root, added, added+length, added+length
	if in.Mode == ssa.Fence {
		c.proven += fenceReach(in)
	}
	return c, true
}

// splitSum returns v as some x plus a constant, which may be 0.
func splitSum(f *ssa.Func, v ssa.Value) (x ssa.Value, constant int64) {
	for range maxBoundsDepth {
		in := f.At(v)
		if in.Op != ssa.OpAdd {
			break
		}
		k, known := f.ConstBits(in.Args[1])
		if !known || k <= -maxBoundsConstant || k >= maxBoundsConstant {
			break
		}
		v, constant = in.Args[0], constant+k
	}
	return v, constant
}

// alwaysPasses reports whether a fence's address is too small to matter, as an
// index into a table of bytes is.
func (c boundsCheck) alwaysPasses(f *ssa.Func) bool {
	return c.key.mode == ssa.Fence && greatestValue(f, c.address, maxBoundsDepth+1) <= uint64(c.proven-c.needed)
}

// greatestValue returns a number that the integer v cannot exceed, taken as unsigned.
func greatestValue(f *ssa.Func, v ssa.Value, depth int) uint64 {
	in := f.At(v)
	unknown := in.Type.Mask()
	if in.Op == ssa.OpConst {
		return uint64(in.Aux) & unknown
	}
	if depth == 0 {
		return unknown
	}
	arg := func(i int) uint64 { return greatestValue(f, in.Args[i], depth-1) }
	switch in.Op {
	case ssa.OpLoad:
		return lowBytes(in.Size)
	case ssa.OpExtendU:
		return arg(0)
	case ssa.OpAnd:
		return min(arg(0), arg(1))
	case ssa.OpAdd, ssa.OpOr:
		if x, y := arg(0), arg(1); x <= unknown-y {
			return x + y
		}
	case ssa.OpShl, ssa.OpShrU:
		count, known := f.ConstBits(in.Args[1])
		count &= int64(in.Type.Bits() - 1)
		if x := arg(0); known && in.Op == ssa.OpShrU {
			return x >> count
		} else if known && x <= unknown>>count {
			return x << count
		}
	}
	return unknown
}
