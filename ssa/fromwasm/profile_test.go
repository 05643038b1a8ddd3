package fromwasm

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/ssa"
)

// profiled makes a unit whose profile holds counts, in the order of the format.
func profiled(t *testing.T, source string, counts ...uint64) *Unit {
	t.Helper()
	m, o := load(t, source), options("command inline")
	o.Profile = &profile.Profile{Layout: profile.NewLayout(m), Counts: counts}
	if len(counts) != o.Profile.Len() {
		t.Fatalf("the test gives %d counts, want %d", len(counts), o.Profile.Len())
	}
	return NewUnit(m, o)
}

// storeFrequencies says how often main is expected to store at each constant offset.
func storeFrequencies(t *testing.T, u *Unit) map[int64]float64 {
	frequencies := map[int64]float64{}
	eachFunction(t, u, func(fn Function, f *ssa.Func) {
		for _, b := range f.Order() {
			for _, v := range f.Block(b).Insts {
				if in := f.At(v); fn.Label == "main" && in.Op == ssa.OpStore {
					frequencies[in.Aux] = float64(f.Frequencies().Block(b))
				}
			}
		}
	})
	return frequencies
}

func TestCountsBecomeFrequencies(t *testing.T) {
	const unknown = "(i32.load (i32.const 0))"
	mark := func(n int) string { return fmt.Sprintf("(i32.store offset=%d %s (i32.const 0))", n, unknown) }
	u := profiled(t, `(module (memory 1) (func $main (export "_start")
		(loop (loop `+mark(1)+` (if `+unknown+` (then `+mark(2)+`)) (br_if 0 `+unknown+`)) `+mark(3)+` (br_if 0 `+unknown+`))
		(block (block (br_table 0 1 0 `+unknown+`)) `+mark(4)+`) `+mark(5)+`))`,
		100, 4_500_000, 500_000, 5000, 4_995_000, 100, 4900, 10, 70, 20)
	got := storeFrequencies(t, u)
	for mark, want := range map[int64]float64{1: 50_000, 2: 5000, 3: 50, 4: 0.3, 5: 1} {
		if math.Abs(got[mark]/want-1) > 0.01 {
			t.Errorf("store %d runs %g times a call, want %g", mark, got[mark], want)
		}
	}
}

func TestCountsGuideInliningAndOrder(t *testing.T) {
	body := func(instructions int) string { return strings.Repeat("nop ", instructions) }
	u := profiled(t, `(module
		(func $skipped `+body(leafSize-10)+`) (func $seldom `+body(hotSize)+`) (func $often `+body(hotSize)+`)
		(func $main (export "_start") (call $skipped) (call $seldom) (call $seldom) (call $often) (call $often)))`,
		0, 2, 2000, 1, 0, 1, 1, 1000, 1000)
	if got, want := strings.Join(guestLabels(u), " "), "main seldom skipped"; got != want {
		t.Errorf("got the functions %s, want %s", got, want)
	}
}

func TestLikelyTargetsAreGuessed(t *testing.T) {
	const source = `(module (memory 1) (table 4 funcref) (elem (i32.const 0) $a $b $otherType)
		(func $a (i32.store offset=1 (i32.load (i32.const 0)) (i32.const 0)))
		(func $b (i32.store offset=2 (i32.load (i32.const 0)) (i32.const 0)))
		(func $otherType (param i32))
		(func $main (export "_start") (call_indirect (i32.load (i32.const 0)))))`
	for _, c := range []struct {
		slot, count uint64
		want        string
	}{
		{0, 900, "map[1:0.9]"}, {1, 600, "map[2:0.6]"}, {1, 300, "map[]"},
		{2, 900, "map[]"}, {3, 900, "map[]"}, {4, 900, "map[]"}, {1 << 32, 900, "map[]"},
	} {
		inlined := map[int64]string{}
		for mark, frequency := range storeFrequencies(t, profiled(t, source, 0, 0, 0, 1, 1000, c.slot, c.count, 0, 0, 0, 0, 0, 0)) {
			inlined[mark] = fmt.Sprintf("%.1f", frequency)
		}
		if got := fmt.Sprint(inlined); got != c.want {
			t.Errorf("slot %d in %d calls of 1000: the inlined stores are %s, want %s", c.slot, c.count, got, c.want)
		}
	}
}
