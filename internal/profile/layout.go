// Package profile numbers the counters of a module, and reads the files in which
// executables save them. docs/profiles.md defines both.
package profile

import (
	"cmp"
	"slices"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
)

// indirectCounters is the size of an abi.CallTargets, in counters.
const indirectCounters = 1 + 2*abi.ProfileTargets

// Layout numbers a module's counters. It is part of the file format, so it
// depends on the module alone, never on how that is compiled.
type Layout struct {
	funcs []funcLayout // and one more, which holds the totals
	// points are the counted instructions, in order.
	points []point
}

type funcLayout struct {
	firstCounter, firstPoint int
}

type point struct {
	counter  int // its first
	offset   uint32
	indirect bool
}

// NewLayout numbers the counters of a valid module.
func NewLayout(m *wasm.Module) *Layout {
	l := new(Layout)
	var in wasm.Instr
	next := 0
	for i := range m.Funcs {
		l.funcs = append(l.funcs, funcLayout{next, len(l.points)})
		if m.Funcs[i].Imported {
			continue
		}
		next++ // for entries
		for r := wasm.NewReader(m.Funcs[i].Body); r.Next(&in); {
			if n := Width(&in); n > 0 {
				l.points = append(l.points, point{next, in.Offset, in.Op == wasm.OpCallIndirect || in.Op == wasm.OpReturnCallIndirect})
				next += n
			}
		}
	}
	l.funcs = append(l.funcs, funcLayout{next, len(l.points)})
	return l
}

// Width returns how many counters an instruction has.
func Width(in *wasm.Instr) int {
	switch in.Op {
	case wasm.OpIf, wasm.OpBrIf:
		return 2
	case wasm.OpBrTable:
		return len(in.Labels)
	case wasm.OpCall, wasm.OpReturnCall, wasm.OpCallRef, wasm.OpReturnCallRef:
		return 1
	case wasm.OpCallIndirect, wasm.OpReturnCallIndirect:
		return indirectCounters
	}
	return 0
}

// Len returns the number of counters.
func (l *Layout) Len() int { return l.funcs[len(l.funcs)-1].firstCounter }

// Entry returns the counter of entries to a function that has a body.
func (l *Layout) Entry(function uint32) int { return l.funcs[function].firstCounter }

// At returns the first counter of the instruction at an offset in the module.
func (l *Layout) At(function, offset uint32) int {
	points := l.pointsOf(function)
	i, _ := slices.BinarySearchFunc(points, offset, func(p point, offset uint32) int { return cmp.Compare(p.offset, offset) })
	return points[i].counter
}

func (l *Layout) pointsOf(function uint32) []point {
	return l.points[l.funcs[function].firstPoint:l.funcs[function+1].firstPoint]
}
