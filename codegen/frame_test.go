package codegen

import (
	"testing"

	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// toyMachine has registers 0 to 3 for integers, of which a callee saves the last
// two, and 4 and 5 for floats.
var toyMachine = regalloc.Machine{
	Names:       []string{"r0", "r1", "r2", "r3", "f0", "f1"},
	Allocatable: [...]ssa.RegSet{0b1111, 0b11_0000},
	CalleeSaved: 0b1100,
	Args:        [...][]ssa.Reg{{0}, {4}},
	Results:     [...][]ssa.Reg{{0}, {4}},
	CallTarget:  1,
}

func allocate(t *testing.T, text string) (*ssa.Func, *regalloc.Allocation) {
	t.Helper()
	f, err := ssa.Parse(text, ssa.GenericOps)
	if err == nil {
		err = f.Verify()
	}
	if err != nil {
		t.Fatal(err)
	}
	return f, (&regalloc.Allocator{Machine: &toyMachine}).Allocate(f)
}

func TestOnlyFramesThatNeedOneHaveAPointer(t *testing.T) {
	for _, c := range []struct {
		name, header, body string
		alloc              regalloc.Allocation
		linked             bool
		paramBytes         int32
	}{
		{name: "leaf", header: "(i32)"},
		{name: "saved registers", header: "()", alloc: regalloc.Allocation{Used: 0b1111}},
		{name: "slots", header: "()", alloc: regalloc.Allocation{SlotBytes: 16}, linked: true},
		{name: "locals", header: "() locals=16", linked: true},
		{name: "stack parameter", header: "(i32, i32)", linked: true, paramBytes: 16},
		{name: "stack result", header: "() -> (i32, i32)", linked: true},
		{name: "call", header: "()", body: `call @"g"`, linked: true},
	} {
		f, _ := allocate(t, "func f"+c.header+" {\nentry:\n"+c.body+"\ntrap aux=1\n}")
		frame := NewFrame(f, &toyMachine, &c.alloc)
		if frame.Linked != c.linked || frame.ParamBytes != c.paramBytes || frame.Saved != c.alloc.Used&0b1100 {
			t.Errorf("%s: got %+v, want Linked %t and ParamBytes %d", c.name, frame, c.linked, c.paramBytes)
		}
	}
}

const everyKindOfPlace = `func f(i64, i64, v128, v128, f32, f64) -> (i64) locals=32 {
entry:
  a i64 = param
  b i64 = param aux=1
  c v128 = param aux=2
  d v128 = param aux=3
  e f32 = param aux=4
  g f64 = param aux=5
  h f32 = fneg e
  i f64 = fneg g
  j v128 = vnot d
  call @"g", a, b, c, d
  call @"g", a, b, c, j, h, i
  return a
}`

func TestPlacesInAFrameAreAlignedAndApart(t *testing.T) {
	f, alloc := allocate(t, everyKindOfPlace)
	frame := NewFrame(f, &toyMachine, alloc)
	sizes := map[regalloc.Loc]int32{}
	for _, b := range f.Order() {
		for _, v := range f.Block(b).Insts {
			for _, move := range alloc.Before(v) {
				for _, loc := range []regalloc.Loc{move.From, move.To} {
					sizes[loc] = max(sizes[loc], int32(move.Type.Size()), 8)
				}
			}
		}
	}
	const linkage = 16 // the return address and the caller's frame pointer
	saved, locals := int32(8*frame.Saved.Len()), frame.Local(&ssa.Inst{})
	owners, kinds := map[int32]regalloc.LocKind{}, map[regalloc.LocKind]bool{}
	for loc, size := range sizes {
		low, high := locals+32, -saved
		switch loc.Kind() {
		case regalloc.InReg, regalloc.Computed:
			continue
		case regalloc.Incoming:
			low, high = linkage, linkage+frame.ParamBytes
		case regalloc.Outgoing:
			low, high = -frame.Size, locals
		}
		offset := frame.Offset(loc)
		if kinds[loc.Kind()] = true; offset < low || offset+size > high || offset%size != 0 {
			t.Errorf("%d bytes of kind %d are at %d, want them aligned between %d and %d", size, loc.Kind(), offset, low, high)
		}
		// The arguments of different calls share their area.
		for at := offset; at < offset+size && loc.Kind() != regalloc.Outgoing; at++ {
			if owners[at] != 0 {
				t.Fatalf("offset %d belongs to two places", at)
			}
			owners[at] = loc.Kind()
		}
	}
	if len(kinds) != 3 || saved == 0 || frame.Size%16 != 0 || locals%16 != 0 {
		t.Errorf("got %+v with places of kinds %v, want all three kinds, a saved register and 16-aligned parts", frame, kinds)
	}
}
