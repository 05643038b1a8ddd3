package regalloc

import (
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/ssa"
)

const checked = `func f(i64, f64) -> (i64) {
b:
	a i64 = param
	x f64 = param aux=1
	b i64 = plain a
	c i64 = early a, b
	d i64 = fixed c, a
	call @"g" heap=1
	use x
	use d
	use d
	return d
}`

func TestCheckerRejectsEachFault(t *testing.T) {
	const b, c, d = 3, 4, 5 // the values, as the parser numbers them
	result := func(a *Allocation, v ssa.Value) *Loc { return &a.locs[a.firstLoc[v]] }
	slotMove := func(a *Allocation) *Move {
		for i := range a.moves {
			if a.moves[i].To.Kind() == InSlot {
				return &a.moves[i]
			}
		}
		return nil
	}
	for want, spoil := range map[string]func(*ssa.Func, *Allocation){
		"stale copy":         func(_ *ssa.Func, a *Allocation) { *result(a, b) = RegLoc(5) },
		"not in a register":  func(f *ssa.Func, a *Allocation) { a.Args(f, c)[0] = makeLoc(InSlot, 0) },
		"overwritten before": func(f *ssa.Func, a *Allocation) { a.Args(f, c)[1] = a.Result(c) },
		"clobbered before":   func(f *ssa.Func, a *Allocation) { a.Args(f, d)[1] = RegLoc(1) },
		"is not in r0":       func(f *ssa.Func, a *Allocation) { a.Args(f, d)[0] = RegLoc(3) },
		"its fixed place":    func(_ *ssa.Func, a *Allocation) { *result(a, d) = RegLoc(3) },
		"is not saved":       func(_ *ssa.Func, a *Allocation) { a.Used = 0 },
		"outside the frame":  func(_ *ssa.Func, a *Allocation) { a.SlotBytes = 0 },
		"is moved as":        func(_ *ssa.Func, a *Allocation) { slotMove(a).Type = ssa.F32 },
		"is clobbered in": func(f *ssa.Func, a *Allocation) {
			a.Args(f, f.Block(ssa.Entry).Insts[7])[0] = RegLoc(3)
		},
	} {
		f := parse(t, checked)
		_, a := allocate(t, f, Options{})
		a.Used |= testMachine.CalleeSaved
		spoil(f, a)
		if err := Check(f, testMachine, a); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q, in\n%s", err, want, a.Format(f, testMachine))
		}
	}
}

// Dropping a move that matters must be noticed, wherever it is.
func TestCheckerNoticesMissingMoves(t *testing.T) {
	var dropped, noticed int
	for seed := range uint64(20) {
		f := randomFunction(seed, 6, 8)
		_, a := allocate(t, f, Options{})
		for i, move := range a.moves {
			if move.From.Kind() == InSlot {
				a.moves[i].From = move.To
				if dropped++; Check(f, testMachine, a) != nil {
					noticed++
				}
				a.moves[i] = move
			}
		}
	}
	// A few only carry phis that nothing reads.
	if dropped < 100 || noticed < dropped*8/10 {
		t.Errorf("noticed %d of %d", noticed, dropped)
	}
}
