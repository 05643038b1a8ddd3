package codegen

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// toyEncoder writes a branch as a letter for its form, and its distance.
type toyEncoder struct{}

const (
	shortSize, longSize = 2, 5
	filler, padding     = 'x', '.'
)

func (toyEncoder) BranchSize(_ Branch, distance int32) int32 {
	if distance == int32(int8(distance)) {
		return shortSize
	}
	return longSize
}

func (toyEncoder) AppendBranch(code []byte, _ Branch, size, distance int32) []byte {
	if size == shortSize {
		return append(code, 's', byte(distance))
	}
	return binary.LittleEndian.AppendUint32(append(code, 'l'), uint32(distance))
}

func (toyEncoder) AppendPadding(code []byte, size int32) []byte {
	return append(code, bytes.Repeat([]byte{padding}, int(size))...)
}

func decodeBranch(code []byte, at int) (target, size int) {
	if code[at] == 's' {
		return at + int(int8(code[at+1])), shortSize
	}
	return at + int(int32(binary.LittleEndian.Uint32(code[at+1:]))), longSize
}

func newBuffer() *Buffer {
	b := new(Buffer)
	b.Reset(1)
	return b
}

func (b *Buffer) fill(n int) { b.Bytes = append(b.Bytes, bytes.Repeat([]byte{filler}, n)...) }

func (b *Buffer) finish() []byte { return b.Finish("f", 1, toyEncoder{}).Symbol.Bytes }

func TestForwardBranchIsShortUpToItsReach(t *testing.T) {
	for between, want := range map[int]int{0: shortSize, 127 - shortSize: shortSize, 128 - shortSize: longSize} {
		b := newBuffer()
		to := b.NewLabel()
		b.Branch(Branch{To: to})
		b.fill(between)
		b.Bind(to)
		code := b.finish()
		if target, size := decodeBranch(code, 0); size != want || target != len(code) {
			t.Errorf("over %d bytes: got size %d and target %d, want %d and %d", between, size, target, want, len(code))
		}
	}
}

func TestBackwardBranchIsShortDownToItsReach(t *testing.T) {
	for between, want := range map[int]int{0: shortSize, 128: shortSize, 129: longSize} {
		b := newBuffer()
		to := b.NewLabel()
		b.Bind(to)
		b.fill(between)
		b.Branch(Branch{To: to})
		if target, size := decodeBranch(b.finish(), between); size != want || target != 0 {
			t.Errorf("over %d bytes: got size %d and target %d, want %d and 0", between, size, target, want)
		}
	}
}

// Each branch passes over the next, and reaches only while that one is short.
func TestGrowthSpreadsAlongAChain(t *testing.T) {
	const gap = 100
	for _, length := range []int{2, maxRelaxRounds / 2, 3 * maxRelaxRounds} {
		for _, lastIsLong := range []bool{false, true} {
			b := newBuffer()
			var previous Label
			for i := range length {
				to := b.NewLabel()
				b.Branch(Branch{To: to})
				b.fill(127 - gap - 2*shortSize)
				if i > 0 {
					b.Bind(previous)
				}
				b.fill(gap - (127 - gap - 2*shortSize))
				previous = to
			}
			want := shortSize
			if lastIsLong {
				want = longSize
				b.fill(gap)
			}
			b.Bind(previous)
			code, at := b.finish(), 0
			for i := range length {
				target, size := decodeBranch(code, at)
				wantTarget := at + size + gap + want + 127 - gap - 2*shortSize
				if i == length-1 {
					wantTarget = len(code)
				}
				if size != want || target != wantTarget {
					t.Fatalf("branch %d of %d: got size %d and target %d, want %d and %d", i, length, size, target, want, wantTarget)
				}
				at += size + gap
			}
		}
	}
}

func TestAlignPadsWithinItsLimit(t *testing.T) {
	for before, want := range map[int]int{0: 0, 5: 5, 6: 16, 15: 16, 16: 16, 17: 17} {
		b := newBuffer()
		b.fill(before)
		b.Align(16, 10)
		symbol := b.Finish("f", 4, toyEncoder{}).Symbol
		if len(symbol.Bytes) != want || symbol.Align != 16 {
			t.Errorf("after %d bytes: got %q aligned to %d, want %d bytes aligned to 16", before, symbol.Bytes, symbol.Align, want)
		}
	}
}

func TestConstantsAreSharedAndAligned(t *testing.T) {
	b, one, two := newBuffer(), [16]byte{1}, [16]byte{2}
	for range 2 { // nothing may outlive Reset
		b.Reset(1)
		for _, constant := range [][16]byte{one, two, one} {
			b.Distance(0, b.Constant(constant), 0)
		}
		want := bytes.Join([][]byte{{16, 0, 0, 0, 32 - 4, 0, 0, 0, 16 - 8, 0, 0, 0}, []byte("...."), one[:], two[:]}, nil)
		if diff := cmp.Diff(want, b.finish()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestPositionsMoveWithTheCode(t *testing.T) {
	b := newBuffer()
	start, end := b.NewLabel(), b.NewLabel()
	b.Bind(start)
	b.Origin(7)
	b.Branch(Branch{To: end})
	b.Origin(7) // the same
	b.Origin(0) // unknown
	b.Reloc(obj.Rel32, "g", -4)
	b.Word(0)
	b.Align(16, 16)
	b.Origin(9)
	b.Distance(start, end, 3)
	b.fill(200)
	b.Bind(end)
	code := b.Finish("f", 1, toyEncoder{})
	if diff := cmp.Diff([]Origin{{0, 7}, {16, 9}}, code.Origins); diff != "" {
		t.Errorf("origins (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]obj.Reloc{{Offset: longSize, Target: "g", Addend: -4, Kind: obj.Rel32}}, code.Symbol.Relocs); diff != "" {
		t.Errorf("relocations (-want +got):\n%s", diff)
	}
	if got, want := binary.LittleEndian.Uint32(code.Symbol.Bytes[16:]), uint32(16+4+200+3); got != want {
		t.Errorf("the distance is %d, want %d", got, want)
	}
}

// A label is marked by a byte that holds its number.
func TestRandomBranchesArrive(t *testing.T) {
	const labels = 30
	b := newBuffer()
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		b.Reset(labels)
		var targets []Label
		for l := range Label(labels) {
			if r.IntN(4) == 0 {
				b.Align(16<<r.IntN(2), r.Int32N(32))
			}
			b.Bind(l)
			b.Bytes = append(b.Bytes, byte(l))
			for range r.IntN(4) {
				b.fill(r.IntN(20))
				targets = append(targets, min(max(l+Label(r.IntN(15)-7), 0), labels-1))
				b.Branch(Branch{To: targets[len(targets)-1]})
			}
		}
		code, places := b.finish(), map[Label]int{}
		var arrivals []int
		for at := 0; at < len(code); at++ {
			if code[at] == 's' || code[at] == 'l' {
				target, size := decodeBranch(code, at)
				arrivals, at = append(arrivals, target), at+size-1
			} else if code[at] < labels {
				places[Label(code[at])] = at
			}
		}
		var want []int
		for _, l := range targets {
			want = append(want, places[l])
		}
		if diff := cmp.Diff(want, arrivals); diff != "" {
			t.Fatalf("seed %d (-want +got):\n%s", seed, diff)
		}
	}
}
