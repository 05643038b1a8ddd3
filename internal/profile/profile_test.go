package profile

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// fixture returns a file of version 1, and what describes its module.
func fixture(t *testing.T) ([]byte, Hash, *Layout) {
	t.Helper()
	source, err := os.ReadFile("testdata/counted.wat")
	if err != nil {
		t.Fatal(err)
	}
	m, err := text.Load("", source, wasm.Supported)
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile("testdata/version1.profile")
	if err != nil {
		t.Fatal(err)
	}
	return file, sha256.Sum256(source), NewLayout(m)
}

func decodeFixture(t *testing.T) *Profile {
	t.Helper()
	p, err := Decode(fixture(t))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// indirectCounter is the first of the fixture's call_indirect.
const indirectCounter = 12

func TestVersion1StillOpens(t *testing.T) {
	want := slices.Concat(
		[]uint64{900, 100},    // $usual, $unusual
		[]uint64{10, 1, 1, 8}, // $choose, and its br_table
		[]uint64{0, 0},        // $never, and its call
		[]uint64{1, 990, 10, 10},
		[]uint64{1000, 0, 0, 0, 0, 1, 100, 0, 900},
		[]uint64{1, 999},
	)
	p := decodeFixture(t)
	if diff := cmp.Diff(want, p.Counts); diff != "" {
		t.Error(diff)
	}
	if got, want := p.Activity(4), uint64(1+1000+10+1000+1000); got != want {
		t.Errorf("the activity of _start is %d, want %d", got, want)
	}
}

func TestEveryCutAndFlipIsRefused(t *testing.T) {
	file, hash, layout := fixture(t)
	for size := 1; size < len(file); size++ {
		if _, err := Decode(file[:size], hash, layout); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("the first %d bytes: got %v, want it called truncated", size, err)
		}
	}
	for bit := range 8 * len(file) {
		flipped := slices.Clone(file)
		flipped[bit/8] ^= 1 << (bit % 8)
		if _, err := Decode(flipped, hash, layout); err == nil {
			t.Errorf("a flip of bit %d went unnoticed", bit)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	_, hash, layout := fixture(t)
	sealed := func(header []byte, records ...byte) []byte {
		file := append(header, records...)
		return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
	}
	huge := binary.AppendUvarint(nil, math.MaxUint64)
	last := byte(layout.Len() - 1)
	if _, err := Decode(sealed(Header(hash), last, 1), hash, layout); err != nil {
		t.Errorf("the last counter: %v", err)
	}
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"is empty", nil},
		{`not an Ingot profile: it starts with "\x00asm"`, []byte("\x00asm")},
		{"has version 2, and this Ingot reads up to version 1", []byte("INGOTPRF\x02\x00\x00\x00")},
		{"its version is 0", []byte("INGOTPRF\x00\x00\x00\x00")},
		{"of another module", sealed(Header(Hash{1}))},
		{"byte 44 is not two", sealed(Header(hash), 0)},
		{"byte 44 is not two", sealed(Header(hash), slices.Repeat([]byte{0xff}, 30)...)},
		{"byte 44 is past the module's 23 counters", sealed(Header(hash), append(huge, 1)...)},
		{"byte 46 is past", sealed(Header(hash), last, 1, 0, 1)},
	} {
		if _, err := Decode(c.file, hash, layout); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.file, err, c.want)
		}
	}
}

func TestAddSumsCountsAndMatchesSlots(t *testing.T) {
	p, other := decodeFixture(t), decodeFixture(t)
	other.Counts[0] = math.MaxUint64
	copy(other.Counts[indirectCounter:], []uint64{2000, 1, 1500, 7, 30, 8, 20, 9, 10})
	p.Add(other)
	if got, want := []uint64{p.Counts[0], p.Counts[1], p.Counts[indirectCounter]}, []uint64{math.MaxUint64, 200, 3000}; !slices.Equal(got, want) {
		t.Errorf("got the counts %d, want %d", got, want)
	}
	want := []abi.CallTarget{{Slot: 1, Count: 1600}, {Slot: 0, Count: 900}, {Slot: 7, Count: 30}, {Slot: 8, Count: 20}}
	if diff := cmp.Diff(want, p.Targets(indirectCounter)); diff != "" {
		t.Error(diff)
	}
}

func TestALateCommonTargetIsKept(t *testing.T) {
	var targets abi.CallTargets
	for slot := range uint64(700) {
		targets.Add(slot)
	}
	for range 300 {
		targets.Add(5000)
	}
	kept := func(target abi.CallTarget) bool {
		return target.Slot == 5000 && 100 <= target.Count && target.Count <= 300
	}
	if targets.Calls != 1000 || !slices.ContainsFunc(targets.Targets[:], kept) {
		t.Errorf("got %v, want 1000 calls, and from 100 to 300 of slot 5000", targets)
	}
}
