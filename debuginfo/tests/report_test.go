package tests

import (
	"bytes"
	"debug/elf"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/wasm"
)

const outOfBounds = "wasm trap: out of bounds memory access\n"

// Whoever inlines a call, and whichever DWARF says so, the frames are the same.
func TestReportsGiveSourceLines(t *testing.T) {
	t.Parallel()
	const want = outOfBounds + "    in peek\n        at t.c:2\n    in sum\n        at t.c:7\n    in main\n        at t.c:12\n"
	modules := [][]byte{clang(t, "t.c", "-O0", "-gdwarf-4"), clang(t, "t.c", "-O2", "-gdwarf-4"), clang(t, "t.c", "-O2", "-gdwarf-5")}
	testenv.EachTarget(t, func(t *testing.T, target string) {
		for i, module := range modules {
			for _, level := range []ingot.Level{ingot.O0, ingot.O2} {
				got := build(t, module, ingot.Options{Target: target, Level: level}).trapReport()
				if !strings.HasPrefix(strings.ReplaceAll(got, " (inlined)", ""), want) {
					t.Errorf("module %d at -O%s:\n%s", i, level, got)
				}
				if inlined := i > 0 || level == ingot.O2; strings.Contains(got, "t.c:2 (inlined)") != inlined {
					t.Errorf("module %d at -O%s, where peek is inlined (%v):\n%s", i, level, inlined, got)
				}
			}
		}
	})
}

func TestReportsDemangleInlinedCPlusPlus(t *testing.T) {
	t.Parallel()
	testenv.Runs(t, "")
	expect(t, build(t, clang(t, "grid.cpp", "-O2"), ingot.Options{}).trapReport(),
		`in geo::Grid::at\(unsigned int\) const\s+at grid.cpp:4 \(inlined\)`,
		`^\s+in unsigned int geo::twice<unsigned int>\(geo::Grid const&, unsigned int\)\s+at grid.cpp:6 \(inlined\)`,
		`^\s+in main\s+at grid.cpp:9`)
}

func TestStripKeepsOnlyTheCause(t *testing.T) {
	t.Parallel()
	module := clang(t, "t.c", "-O2")
	testenv.EachTarget(t, func(t *testing.T, target string) {
		p := build(t, module, ingot.Options{Target: target, Strip: true})
		if got := p.trapReport(); got != outOfBounds {
			t.Errorf("the report is %q", got)
		}
		file, err := elf.Open(p.path)
		check(t, err)
		for _, s := range file.Sections {
			contents, _ := s.Data() // .bss has none
			if s.Type == elf.SHT_SYMTAB || strings.HasPrefix(s.Name, ".debug") || bytes.Contains(contents, []byte("peek")) {
				t.Errorf("section %s is for debugging, or names a function", s.Name)
			}
		}
		check(t, file.Close())
	})
}

func TestDWARFChangesNoCode(t *testing.T) {
	t.Parallel()
	module := clang(t, "t.c", "-O2")
	m, err := wasm.Decode(module, wasm.Supported)
	check(t, err)
	m.Customs = nil
	size := func(module []byte) uint64 {
		file, err := elf.Open(build(t, module, ingot.Options{}).path)
		check(t, err)
		check(t, file.Close())
		return file.Section(".text").Size
	}
	if with, without := size(module), size(wasm.Encode(m)); with != without {
		t.Errorf("the code takes %d bytes with DWARF, and %d without", with, without)
	}
}

func TestDamagedDWARFIsIgnored(t *testing.T) {
	t.Parallel()
	damaged, random := 0, rand.New(rand.NewPCG(1, 2))
	for _, version := range []string{"-gdwarf-4", "-gdwarf-5"} {
		intact := library(t, version)
		for range 150 {
			module := bytes.Clone(intact)
			m, err := wasm.Decode(module, wasm.Supported)
			check(t, err)
			for range 1 + random.IntN(3) {
				if section := m.Customs[random.IntN(len(m.Customs))].Bytes; len(section) > 0 {
					damage := []byte{0, 1, 0x7f, 0xff, byte(random.Uint32())}[random.IntN(5)]
					at := random.IntN(len(section))
					copy(section[at:], bytes.Repeat([]byte{damage}, 1+random.IntN(5)))
				}
			}
			if bytes.Equal(module, intact) {
				continue
			}
			damaged++
			if _, err := ingot.CompileObject(t.Context(), module, ingot.ObjectOptions{Prefix: "lib"}); err != nil {
				t.Fatal(err)
			}
		}
	}
	if damaged < 100 {
		t.Errorf("only %d modules were damaged", damaged)
	}
}
