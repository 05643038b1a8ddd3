package tests

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
)

// Each size class, and each side of its bounds, has code of its own.
func TestCopyAndFill(t *testing.T) { testenv.EachTarget(t, checkCopyAndFill) }

func checkCopyAndFill(t *testing.T, target string) {
	sizes := []int{383, 384, 385, 511, 512, 513, 1000, 4099, 16383, 16384, 20001}
	for size := range 330 {
		sizes = append(sizes, size)
	}
	cpus := []string{""}
	if target == "linux/amd64" {
		cpus = []string{"x86-64-v2", "x86-64-v3"}
	}
	for _, cpu := range cpus {
		g := startGuest(t, guestOptions{target: target, cpu: cpu})
		random := rand.NewChaCha8([32]byte{})
		memory := g.bytes(buffer, memoryEnd-buffer)
		noise, expected := make([]byte, len(memory)), make([]byte, len(memory))
		_, _ = random.Read(noise) // it cannot fail
		scramble := func() []byte {
			copy(memory, noise)
			return append(expected[:0], noise...)
		}
		for _, size := range sizes {
			low := 200 + int(random.Uint64()%64)
			for _, distance := range []int{0, 1, 33, 127, size / 2, max(size-1, 0), size} {
				for _, ends := range [][2]int{{low, low + distance}, {low + distance, low}} {
					want := scramble()
					copy(want[ends[0]:], want[ends[1]:][:size])
					if g.must("memory.copy", buffer+ends[0], buffer+ends[1], size); !bytes.Equal(memory, want) {
						t.Fatalf("%s: wrong copy of %d bytes to %d from %d", cpu, size, ends[0], ends[1])
					}
				}
			}
			for _, start := range []int{low, len(memory) - size} {
				want := scramble()
				copy(want[start:], bytes.Repeat([]byte{0xc5}, size))
				if g.must("memory.fill", buffer+start, 0x1234c5, size); !bytes.Equal(memory, want) {
					t.Fatalf("%s: wrong fill of %d bytes at %d", cpu, size, start)
				}
			}
			// Reading a byte past the source would fault here.
			want := scramble()
			copy(want, want[len(want)-size:])
			if g.must("memory.copy", buffer, memoryEnd-size, size); !bytes.Equal(memory, want) {
				t.Fatalf("%s: wrong copy of the last %d bytes", cpu, size)
			}
		}
	}
}
