// Package regalloc gives every value of a machine SSA function a register or a
// stack slot. It sees the ops' constraints, never their opcodes.
//
// Liveness is computed once, and phis are coalesced into classes. The function
// is then allocated a region at a time, hottest first. Last come the decisions
// that span regions: moves on edges, where to store spilled values, and slots.
//
// It is a compiler internal, not an offered API: it may change in any release.
package regalloc

import "github.com/ingot-wasm/ingot/ssa"

// DefaultRegionSize is the number of instructions that a region grows to.
const DefaultRegionSize = 1500

// Options select the allocator's techniques.
type Options struct {
	// RegionSize limits a region's instructions. Zero makes the function one region.
	RegionSize int
	// KeepPhis leaves every phi and operand in a class of its own.
	KeepPhis bool
	// ShrinkWrap lets early returns run without a frame.
	ShrinkWrap bool
}

// Allocator keeps its storage from one function to the next.
type Allocator struct {
	Machine *Machine
	Options Options

	f       *ssa.Func
	freq    *ssa.Frequencies
	framing framing
	live    liveness
	classes classes
	former  regionFormer
	region  region
	ports   ports
	moves   moveList
	spills  spills
	result  Allocation
}

// Allocate allocates f, and splits the blocks and edges that need it. The
// result is valid until the next call.
func (a *Allocator) Allocate(f *ssa.Func) *Allocation {
	a.f = f
	if a.Options.RegionSize > 0 {
		splitLongBlocks(f, a.Options.RegionSize)
	}
	if a.Options.ShrinkWrap {
		a.framing.prepare(f)
	}
	a.freq = f.Frequencies()
	a.live.compute(f)
	a.classes.build(f, &a.live, !a.Options.KeepPhis)
	a.ports.reset(f.NumBlocks(), a.Machine)
	a.result.reset(f)
	a.moves.reset()
	a.spills.reset(f)
	a.region.reset(a)
	for blocks := range a.former.regions(f, a.Options.RegionSize) {
		a.region.allocate(blocks)
	}
	a.resolveEdges()
	a.placeStores()
	a.assignSlots()
	a.sequenceMoves()
	a.framing.settle(&a.result, a.Machine)
	return &a.result
}
