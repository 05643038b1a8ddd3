package regalloc

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/ssa"
)

var functions = flag.Uint64("functions", 400, "how many random functions to allocate in each configuration")

func TestRandomFunctionsPassTheChecker(t *testing.T) {
	for _, options := range []Options{{}, {RegionSize: 4}, {RegionSize: 30, ShrinkWrap: true}, {KeepPhis: true}, {ShrinkWrap: true}} {
		t.Run(fmt.Sprint(options), func(t *testing.T) {
			for seed := range *functions {
				allocate(t, randomFunction(seed, 1+int(seed%23), 1+int(seed%17)), options)
			}
		})
	}
}

// chain keeps many values live through many blocks, with a loop around some.
func chain(values, blocks int) string {
	var text strings.Builder
	text.WriteString("func f(i32) {\nentry:\n c i32 = param\n")
	for i := range values {
		fmt.Fprintf(&text, " x%d i64 = plain c\n", i)
	}
	text.WriteString(" jump -> b0\n")
	for i := range blocks {
		other := min(i+2, blocks)
		if i%100 == 99 {
			other = i - 50
		}
		fmt.Fprintf(&text, "b%d:\n use x%d\n branch c -> b%d, b%d\n", i, i%values, i+1, other)
	}
	fmt.Fprintf(&text, "b%d:\n return\n}", blocks)
	return text.String()
}

func TestLivenessPastItsBudgetIsStillSafe(t *testing.T) {
	a, _ := allocate(t, parse(t, chain(500, 900)), Options{RegionSize: 200})
	if !slices.ContainsFunc(a.live.values, func(life valueLife) bool { return life.inexact }) {
		t.Error("the budget was never reached")
	}
}

func TestRegionsCoverEachBlockOnceHottestFirst(t *testing.T) {
	const limit = 40
	for seed := range uint64(50) {
		f := randomFunction(seed, 40, 4)
		splitLongBlocks(f, limit)
		var all []ssa.Block
		previous := float32(1e30)
		former := new(regionFormer)
		for blocks := range former.regions(f, limit) {
			var hottest float32
			for _, b := range blocks {
				hottest = max(hottest, f.Frequencies().Block(b))
			}
			if hottest > previous || len(blocks) > 1 && former.size > limit {
				t.Fatalf("seed %d: a region of size %d and frequency %g follows one of %g", seed, former.size, hottest, previous)
			}
			all, previous = append(all, blocks...), hottest
		}
		if slices.Sort(all); !slices.Equal(all, slices.Sorted(slices.Values(f.Order()))) {
			t.Fatalf("seed %d: the regions hold %v", seed, all)
		}
	}
}

// movesIn counts the moves in the blocks that run at least so often.
func movesIn(f *ssa.Func, a *Allocation, frequency float32) (n int) {
	for _, b := range f.Order() {
		for _, v := range f.Block(b).Insts {
			if f.Frequencies().Block(b) >= frequency {
				n += len(a.Before(v))
			}
		}
	}
	return n
}

// These count the moves left where a function is hot: at frequency 2 or more.
var loops = []struct {
	name, body string
	moves      int
}{
	{"a loop-carried chain shares one register", `
		x i64 = phi entry:a, loop:z
		y i64 = tied x, b
		z i64 = either b, y
		branch c -> loop, exit
	exit:
		return z`, 0},
	{"exchanged phis take one swap", `
		x i64 = phi entry:a, loop:y
		y i64 = phi entry:b, loop:x
		use x, y
		branch c -> loop, exit
	exit:
		return x`, 1},
	{"a phi that outlives its successor keeps one copy", `
		x i64 = phi entry:a, loop:y
		y i64 = plain x
		use y
		branch c -> loop, exit
	exit:
		return x`, 1},
	{"a cold call spills on its own path", `
		x i64 = phi entry:a, next:x2
		y i64 = phi entry:b, next:y2
		z i64 = phi entry:0:i64, next:z2
		x2 i64 = tied x, y
		y2 i64 = tied y, z
		z2 i64 = tied z, x2
		branch c -> cold@0.001, next
	cold:
		call @"g" heap=1
		jump -> next
	next:
		branch c -> loop, exit
	exit:
		return x2`, 0},
}

func TestHotLoopsKeepOnlyTheMovesTheyNeed(t *testing.T) {
	for _, test := range loops {
		t.Run(test.name, func(t *testing.T) {
			f := parse(t, "func f(i64, i64, i32) -> (i64) {\nentry:\n a i64 = param\n b i64 = param aux=1\n c i32 = param aux=2\n"+
				" jump -> loop\nloop:"+test.body+"\n}")
			if _, result := allocate(t, f, Options{}); movesIn(f, result, 2) != test.moves {
				t.Errorf("want %d hot moves in\n%s", test.moves, result.Format(f, testMachine))
			}
		})
	}
}

func TestPhiEliminationSavesCopies(t *testing.T) {
	var copies [2]float64
	for i, options := range []Options{{}, {KeepPhis: true}} {
		for seed := range uint64(100) {
			f := randomFunction(seed, 10, 4)
			_, result := allocate(t, f, options)
			stats := result.Stats(f)
			copies[i] += (stats.Copies + stats.Spills + stats.Reloads) / stats.Instructions
		}
	}
	if copies[0] >= copies[1] {
		t.Errorf("%.1f moves with phi elimination, %.1f without", copies[0], copies[1])
	}
}

func TestConstantsAreRematerialised(t *testing.T) {
	f := parse(t, "func f() {\nb:\n k f64 = make 1:f64\n use k\n call @\"g\" heap=1\n use k\n return\n}")
	if _, result := allocate(t, f, Options{}); result.SlotBytes != 0 {
		t.Errorf("the constant has a slot:\n%s", result.Format(f, testMachine))
	}
}

func TestSlotsAreShared(t *testing.T) {
	text := "func f() {\nb:\n"
	for i := range 10 {
		text += fmt.Sprintf(" x%d f64 = plain\n call @\"g\" heap=1\n use x%d\n use\n", i, i)
	}
	f := parse(t, text+" return\n}")
	if _, result := allocate(t, f, Options{}); result.SlotBytes != 16 {
		t.Errorf("want one slot in\n%s", result.Format(f, testMachine))
	}
}

func TestAnEarlyReturnHasNoFrame(t *testing.T) {
	f := parse(t, `func f(i32) -> (i32) {
	entry:
		c i32 = param
		branch c -> work, exit
	work:
		call @"g" heap=1
		call @"g" heap=1
		jump -> exit
	exit:
		return c
	}`)
	_, result := allocate(t, f, Options{ShrinkWrap: true})
	succs := f.Block(ssa.Entry).Succs
	if result.HasFrame(ssa.Entry) || result.HasFrame(succs[1].Block) || !result.OpensFrame(f, succs[0].Block) {
		t.Errorf("want the frame built only for the calls in\n%s", result.Format(f, testMachine))
	}
}
