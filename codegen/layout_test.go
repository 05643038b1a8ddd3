package codegen

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/ssa/ssatest"
)

// arrange lays out a graph whose blocks are written "name: terminator", and
// returns their order with a star after each aligned one. A block whose name
// starts with "empty" has only its terminator.
func arrange(t *testing.T, blocks ...string) string {
	text, names := "func f(i64) {\n", []string{""}
	for i, block := range blocks {
		name, terminator, _ := strings.Cut(block, ":")
		text, names = text+name+":\n", append(names, name)
		if i == 0 {
			text += "p i64 = param\nx i32 = wrap p\n"
		}
		if !strings.HasPrefix(name, "empty") {
			text += "store x, p, 0:i32 size=4 heap=2 free\n"
		}
		text += terminator + "\n"
	}
	var layout Layout
	layout.Arrange(allocate(t, text+"}"))
	var order []string
	for _, b := range layout.Order {
		name := "new"
		if int(b) < len(names) {
			name = names[b]
		}
		if layout.Aligned(b) {
			name += "*"
		}
		order = append(order, name)
	}
	return strings.Join(order, " ")
}

func TestLayout(t *testing.T) {
	for _, c := range []struct {
		name   string
		blocks []string
		want   string
	}{
		{
			"the likelier arm falls through",
			[]string{"entry: branch x -> rare@0.1, usual", "rare: jump -> join", "usual: jump -> join", "join: return"},
			"entry usual join rare",
		},
		{
			"whichever successor it is",
			[]string{"entry: branch x -> usual@0.9, rare", "rare: jump -> join", "usual: jump -> join", "join: return"},
			"entry usual join rare",
		},
		{
			"a trap comes last",
			[]string{"entry: branch x -> fail, work", "fail: trap aux=1", "work: branch x -> one@0.7, two", "one: return", "two: return"},
			"entry work one two fail",
		},
		{
			"blocks that only jump are left out",
			[]string{"entry: branch x -> empty1@0.2, work", "empty1: jump -> empty2", "empty2: jump -> done", "work: jump -> done", "done: return"},
			"entry work done",
		},
		{
			"but an endless loop of them stays",
			[]string{"entry: jump -> empty", "empty: jump -> empty"},
			"entry empty*",
		},
		{
			"a hot loop is aligned",
			[]string{"entry: jump -> head", "head: jump -> tail", "tail: branch x -> head@0.95, done", "done: return"},
			"entry head* tail done",
		},
		{
			"a loop that seldom repeats is not",
			[]string{"entry: jump -> head", "head: jump -> tail", "tail: branch x -> head@0.2, done", "done: return"},
			"entry head tail done",
		},
	} {
		if got := arrange(t, c.blocks...); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestEveryJumpArrivesAtAPlacedBlock(t *testing.T) {
	machine := toyMachine
	machine.Names = nil
	for r := range 16 {
		machine.Names = append(machine.Names, "r"+strconv.Itoa(r))
	}
	machine.Allocatable = [...]ssa.RegSet{0x0f0f, 0xf0f0}
	allocator := regalloc.Allocator{Machine: &machine}
	var f ssa.Func
	var layout Layout
	for seed := range uint64(500) {
		ssatest.Generate(&f, seed)
		alloc := allocator.Allocate(&f)
		layout.Arrange(&f, alloc)
		if sorted := slices.Sorted(slices.Values(layout.Order)); layout.Order[0] != ssa.Entry || len(slices.Compact(sorted)) != len(layout.Order) {
			t.Fatalf("seed %d: got order %v, want the entry first and no block twice", seed, layout.Order)
		}
		for _, b := range f.Order() {
			if !slices.Contains(layout.Order, layout.Target(b)) {
				t.Fatalf("seed %d: the target of block %d is not in %v", seed, b, layout.Order)
			}
			for skipped, steps := b, 0; skipped != layout.Target(b); steps++ {
				first := f.Block(skipped).Insts[0]
				if f.At(first).Op != ssa.OpJump || len(alloc.Before(first)) > 0 || steps > f.NumBlocks() {
					t.Fatalf("seed %d: block %d is skipped on the way to %d, but does more than jump there", seed, skipped, layout.Target(b))
				}
				skipped = f.Block(skipped).Succs[0].Block
			}
		}
	}
}
