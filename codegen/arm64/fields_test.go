package arm64

import (
	"fmt"
	"math"
	"math/bits"
	"testing"
)

// bitmasks returns every logical immediate, built as the architecture defines them.
func bitmasks(size uint8) map[uint64]bool {
	all := map[uint64]bool{}
	for period := 2; period <= 8*int(size); period *= 2 {
		for ones := 1; ones < period; ones++ {
			var repeated uint64
			for at := 0; at < 64; at += period {
				repeated |= (1<<ones - 1) << at
			}
			for rotation := range period {
				all[bits.RotateLeft64(repeated, rotation)>>(64-8*size)] = true
			}
		}
	}
	return all
}

// shortFloats returns every float that has an 8-bit form.
func shortFloats() (all []float64) {
	for exponent := -3; exponent <= 4; exponent++ {
		for sixteenths := 16.0; sixteenths < 32; sixteenths++ {
			all = append(all, math.Ldexp(sixteenths/16, exponent), -math.Ldexp(sixteenths/16, exponent))
		}
	}
	return all
}

// checkAccepts tries the members of a set, and each with any one bit changed.
func checkAccepts(t *testing.T, name string, members map[uint64]bool, size uint8, accepts func(uint64) bool) {
	t.Helper()
	for member := range members {
		for bit := range 8*size + 1 {
			if value := member ^ 1<<bit&(1<<(8*size)-1); accepts(value) != members[value] {
				t.Fatalf("%s of %d bytes: accepting %#x is %t", name, size, value, accepts(value))
			}
		}
	}
}

func TestImmediatesAreAcceptedExactly(t *testing.T) {
	for _, size := range []uint8{4, 8} {
		checkAccepts(t, "logicalImm", bitmasks(size), size, func(v uint64) bool { _, ok := logicalImm(int64(v), size); return ok })
		floats := map[uint64]bool{}
		for _, value := range shortFloats() {
			floats[floatBits(value, size)] = true
		}
		checkAccepts(t, "floatImm", floats, size, func(v uint64) bool { _, ok := floatImm(v, size); return ok })
	}
	sums := map[uint64]bool{}
	for value := range uint64(1 << 12) {
		sums[value], sums[value<<12] = true, true
	}
	checkAccepts(t, "arithmeticImm", sums, 8, func(v uint64) bool { _, ok := arithmeticImm(int64(v)); return ok })
}

// A vector may have several encodings, so ours must be one of llvm-mc's for it.
func TestVectorImmediates(t *testing.T) {
	const bytes, halves, words = 0x0101_0101_0101_0101, 0x0001_0001_0001_0001, 0x1_0000_0001
	var values []uint64
	var lines []string
	add := func(value uint64, format string, args ...any) {
		values, lines = append(values, value), append(lines, fmt.Sprintf(format, args...))
	}
	for b := range uint64(256) {
		add(b*bytes, "movi v0.16b, #%d", b)
		var mask uint64
		for i := range 8 {
			mask |= b >> i & 1 * 0xff << (8 * i)
		}
		add(mask, "movi v0.2d, #%#x", mask)
		for shift := 0; shift < 32; shift += 8 {
			add(b<<shift*words, "movi v0.4s, #%d, lsl #%d", b, shift)
			add(^(b << shift * words), "mvni v0.4s, #%d, lsl #%d", b, shift)
			if shift < 16 {
				add(b<<shift*halves, "movi v0.8h, #%d, lsl #%d", b, shift)
				add(^(b << shift * halves), "mvni v0.8h, #%d, lsl #%d", b, shift)
			}
		}
	}
	for _, value := range shortFloats() {
		add(floatBits(value, 4)*words, "fmov v0.4s, #%.8f", value)
		add(floatBits(value, 8), "fmov v0.2d, #%.8f", value)
	}
	valueOf, members := map[uint32]uint64{}, map[uint64]bool{}
	for i, word := range assemble(t, lines) {
		valueOf[word], members[values[i]] = values[i], true
	}
	for _, value := range values {
		imm, _ := vectorImm(value)
		if got, ok := valueOf[encode(opVMovi, imm, v0)]; !ok || got != value {
			t.Fatalf("the encoding of %#x gives %#x (known: %t)", value, got, ok)
		}
	}
	checkAccepts(t, "vectorImm", members, 8, func(v uint64) bool { _, ok := vectorImm(v); return ok })
}
