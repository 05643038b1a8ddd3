package runtime

import (
	"math/rand/v2"
	"slices"
	gosyscall "syscall"
	"testing"
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// The headers of the model's objects.
const (
	pairHeader  = abi.SizeofShape * (iota + 1) // two references, then a number
	wideHeader                                 // 320 bytes, of which every third slot is a reference
	refsHeader                                 // an array of references
	wordsHeader                                // an array of numbers
)

const wideSize = 320

var testShapes = struct {
	shapes [5]abi.Shape
	masks  [3]uint32
}{
	[5]abi.Shape{{Size: abi.SizeofBox}, {Size: 16, Refs: 0b110}, {Size: wideSize, Refs: 5 * abi.SizeofShape}, {Size: abi.ShapeArray + 4, Refs: 1}, {Size: abi.ShapeArray + 4}},
	[3]uint32{0x49249248, 0x92492492, 0x4924},
}

// modelObject is what an object should hold, slot by slot from its header on. A slot
// that has no child holds its word.
type modelObject struct {
	words    []uint32
	children []*modelObject
}

func (o *modelObject) holdsRef(slot int) bool {
	switch o.words[0] {
	case pairHeader:
		return slot == 1 || slot == 2
	case wideHeader:
		return slot > 0 && slot%3 == 0
	}
	return o.words[0] == refsHeader && slot >= 2
}

// mutator does to a heap what compiled code does, and the same to a model.
type mutator struct {
	*testing.T
	h      *abi.Heap
	random *rand.Rand
	cells  [16][globalCellSize / 4]uint32
	roots  [16]*modelObject
	list   abi.Roots
}

var liveMutator *mutator // keeps it off the stack, which moves

func newMutator(t *testing.T, limit uint64, stress bool) *mutator {
	saved := settings
	settings.MaxPages, settings.GCStress = limit/abi.PageSize, stress
	m := &mutator{T: t, h: &abi.Heap{Shapes: uintptr(unsafe.Pointer(&testShapes))}, random: rand.New(rand.NewPCG(limit, 1))}
	m.list = abi.Roots{Kind: abi.RootsInCells, Count: uint32(len(m.cells))}
	liveMutator = m
	HeapAddRoots(m.h, uintptr(unsafe.Pointer(&m.cells)), &m.list, 1)
	t.Cleanup(func() {
		HeapRelease(m.h)
		settings = saved
	})
	return m
}

func (m *mutator) slot(ref uint32, i int) *uint32 {
	return uint32At(m.h.Base + uintptr(ref) + uintptr(i)*4)
}

// create puts a new object in a root. Its references are other roots, and its numbers
// look like references too.
func (m *mutator) create(root int, header uint32, length int) {
	slots := map[uint32]int{pairHeader: 4, wideHeader: wideSize / 4, refsHeader: 2 + length, wordsHeader: 2 + length}[header]
	ref := uint32(allocate(m.h, 0, alignUp(uintptr(slots)*4, abi.ObjectAlignment)))
	o := &modelObject{make([]uint32, slots), make([]*modelObject, slots)}
	o.words[0] = header
	for i := range slots {
		if i > 0 && *m.slot(ref, i) != 0 {
			m.Fatalf("slot %d of a new object holds %#x", i, *m.slot(ref, i))
		}
		other := m.random.IntN(len(m.roots))
		switch {
		case i == 0:
		case i == 1 && header >= refsHeader:
			o.words[i] = uint32(length)
		case !o.holdsRef(i):
			o.words[i] = m.cells[other][0]
		case m.random.IntN(max(slots/2, 3)) == 0:
			o.children[i], *m.slot(ref, i) = m.roots[other], m.cells[other][0]
			continue
		default:
			o.words[i] = m.cells[other][0] | 1
		}
		*m.slot(ref, i) = o.words[i]
	}
	if slots%2 != 0 {
		*m.slot(ref, slots) = abi.NurseryStart + 8 // padding may hold anything
	}
	m.roots[root], m.cells[root][0] = o, ref
}

func (m *mutator) step() {
	a, b := m.random.IntN(len(m.roots)), m.random.IntN(len(m.roots))
	o, ref := m.roots[a], m.cells[a][0]
	choice := m.random.IntN(1000)
	switch {
	case choice == 0:
		m.create(a, refsHeader+abi.SizeofShape*uint32(b%2), 9000+m.random.IntN(100))
	case choice < 30:
		m.create(a, wideHeader, 0)
	case choice < 130:
		m.create(a, refsHeader+abi.SizeofShape*uint32(b%2), m.random.IntN(140))
	case choice < 400 || o == nil:
		m.create(a, pairHeader, 0)
	default:
		i := m.random.IntN(len(o.words))
		if o.holdsRef(i) {
			m.access(choice, o, ref, i, b)
		}
	}
}

// access reads or writes the references of an object from slot i on, with another root.
func (m *mutator) access(choice int, o *modelObject, ref uint32, i, root int) {
	at, n := ref+uint32(i)*4, 1
	other, otherRef := m.roots[root], m.cells[root][0]
	if o.words[0] == refsHeader {
		n += m.random.IntN(min(len(o.words)-i, 200))
	}
	switch {
	case choice < 700:
		if o.children[i] != nil {
			m.roots[root], m.cells[root][0] = o.children[i], *m.slot(ref, i)
		}
	case choice < 800 && other != nil && other.words[0] == refsHeader && len(other.words) >= 2+n:
		CopyRefs(m.h, at, otherRef+abi.ArrayElements, uint32(n))
		copy(o.words[i:i+n], other.words[2:])
		copy(o.children[i:i+n], other.children[2:])
	default:
		FillRefs(m.h, at, otherRef, uint32(n))
		for j := i; j < i+n; j++ {
			o.words[j], o.children[j] = 0, other
		}
	}
}

// verify checks that the heap's graph is the model's, and returns the bytes that are live.
func (m *mutator) verify() (live uintptr) {
	places, objects := map[*modelObject]uint32{nil: 0}, map[uint32]bool{0: true}
	var work []*modelObject
	reach := func(o *modelObject, ref uint32) {
		if place, seen := places[o]; seen && place != ref || !seen && objects[ref] {
			m.Fatalf("a reference is %#x, but its object is at %#x, or another is there", ref, place)
		} else if !seen {
			places[o], objects[ref], work = ref, true, append(work, o)
		}
	}
	for i, o := range m.roots {
		reach(o, m.cells[i][0])
	}
	for len(work) > 0 {
		o := work[len(work)-1]
		work, live = work[:len(work)-1], live+alignUp(uintptr(len(o.words))*4, abi.ObjectAlignment)
		for i, child := range o.children {
			if found := *m.slot(places[o], i); child != nil {
				reach(child, found)
			} else if found != o.words[i] {
				m.Fatalf("slot %d of the object at %#x is %#x, want %#x", i, places[o], found, o.words[i])
			}
		}
	}
	return live
}

func (m *mutator) collectAll() {
	m.h.Threshold = 0
	collect(m.h, 0, 0)
}

func TestCollectorKeepsTheModelsGraph(t *testing.T) {
	for name, c := range map[string]struct {
		stress       bool
		steps, every int
	}{"normal": {false, 600_000, 3000}, "stress": {true, 20_000, 20}} {
		t.Run(name, func(t *testing.T) {
			m := newMutator(t, 64<<20, c.stress)
			for i := range c.steps {
				if m.step(); i%c.every == 0 {
					m.verify()
				}
			}
			if m.h.Minors < 50 || m.h.Majors < 3 {
				t.Errorf("only %d minor and %d major collections ran", m.h.Minors, m.h.Majors)
			}
			settings.GCStress = false
			m.collectAll()
			if live, used := m.verify(), m.h.OldTop-abi.OldStart; live != used {
				t.Errorf("%d bytes are live, but a major collection keeps %d", live, used)
			}
		})
	}
}

func trapOf(f func()) (trap any) {
	defer func() { trap = recover() }()
	f()
	return nil
}

func TestHeapIsSoundAfterExhaustion(t *testing.T) {
	for _, limit := range []uint64{64 << 10, 1 << 20, 8 << 20} {
		m := newMutator(t, limit, false)
		for range 2 {
			trap := trapOf(func() {
				for {
					m.create(1, pairHeader, 0)
					o, ref := m.roots[1], m.cells[1][0]
					o.words[1], o.children[1], *m.slot(ref, 1) = 0, m.roots[0], m.cells[0][0]
					m.roots[0], m.cells[0][0] = o, ref
				}
			})
			if live := uint64(m.verify()); trap != abi.TrapOutOfMemory || live < limit/8*7 || live > limit {
				t.Fatalf("under a limit of %d bytes, got %v with %d live", limit, trap, live)
			}
			if trap := trapOf(func() { m.create(2, pairHeader, 0) }); trap != abi.TrapOutOfMemory {
				t.Fatalf("a full heap gave %v", trap)
			}
			m.verify()
			clear(m.roots[:])
			clear(m.cells[:])
		}
	}
}

func TestStressMovesAndPoisonsEveryObject(t *testing.T) {
	m := newMutator(t, 1<<20, true)
	m.create(0, pairHeader, 0)
	young := m.cells[0][0]
	m.create(1, pairHeader, 0)
	if found := *m.slot(young, 0); found != poison*0x01010101 {
		t.Errorf("a stale reference to the nursery finds the header %#x", found)
	}
	for range 20 {
		old := m.cells[0][0]
		if m.collectAll(); m.cells[0][0] == old || *m.slot(old, 0) != poison*0x01010101 {
			t.Fatalf("the object at %#x is now at %#x, and left the header %#x", old, m.cells[0][0], *m.slot(old, 0))
		}
		m.verify()
	}
}

func TestFillPatternWritesExactlyItsRange(t *testing.T) {
	buffer, err := gosyscall.Mmap(-1, 0, 400, protReadWrite, mapPrivateZeroed)
	if err != nil {
		t.Fatal(err)
	}
	for _, pattern := range [][2]uint64{{0x0807060504030201, 0x100f0e0d0c0b0a09}, {0x0505050505050505, 0x0505050505050505}} {
		for n := range 300 {
			clear(buffer)
			want := make([]byte, len(buffer))
			for i := range n {
				want[3+i] = byte(pattern[i/8%2] >> (i % 8 * 8))
			}
			if FillPattern(addressOf(buffer)+3, pattern[0], pattern[1], uintptr(n)); !slices.Equal(buffer, want) {
				t.Fatalf("filling %d bytes gives %x", n, buffer)
			}
		}
	}
}
