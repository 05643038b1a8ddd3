package amd64

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/arch/x86/x86asm"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

func TestStubsDisassembleToTheirListings(t *testing.T) {
	names := slices.Collect(maps.Keys(stubListings))
	for code := abi.TrapUnreachable; code < abi.NumTraps; code++ {
		names = append(names, fmt.Sprint("runtime.trap", code))
	}
	for _, name := range names {
		listing, _ := stubListing(name)
		code, symbol := parseStub(listing), Stub(name)
		for _, line := range code.lines {
			inst, err := x86asm.Decode(symbol.Bytes[line.start:line.end], 64)
			if err != nil || inst.Len != line.end-line.start {
				t.Errorf("%s: %s: decoded %d bytes of %d: %v", name, line.text, inst.Len, line.end-line.start, err)
				continue
			}
			distance := 0 // to a symbol, until it is linked
			if label, ok := code.labels[line.target]; ok {
				distance = label - line.end
			} else if line.target != "" && line.width != 4 {
				t.Errorf("%s: %s: no such label", name, line.text)
			}
			want := strings.NewReplacer("+@"+line.target, "", "@"+line.target, fmt.Sprintf(".%+#x", distance)).Replace(line.text)
			if got := x86asm.IntelSyntax(inst, 0, nil); got != want {
				t.Errorf("%s: bytes say %q, text says %q", name, got, want)
			}
		}
	}
}

func TestStubsAgreeWithTheABI(t *testing.T) {
	if unsafe.Offsetof(abi.Settings{}.Baseline) != 4 || abi.BaselineAMD64V2 != 1 || abi.BaselineAMD64V3 != 2 || abi.ExitStartup != 0x7e {
		t.Error("the listings spell out the baseline's offset and values, and abi.ExitStartup: update them")
	}
}

func TestStubKnowsOnlyItsOwnNames(t *testing.T) {
	for _, name := range []string{"runtime.trapped", "runtime.trap0", fmt.Sprint("runtime.trap", abi.NumTraps), "runtime.start"} {
		if Stub(name) != nil {
			t.Errorf("%s is a stub", name)
		}
	}
}
