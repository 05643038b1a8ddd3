package disasm

import (
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/ssa"
)

// Package inspect checks compiled code against LLVM. These are the forms that
// x86asm alone gets wrong, and bytes that no back end makes.
func TestListing(t *testing.T) {
	for _, test := range []struct {
		name    string
		machine obj.Machine
		blocks  string // in hexadecimal, separated by spaces
		want    string
	}{
		{"prefixes before VEX", obj.AMD64, "6567c5fa6f4708", "vmovdqu xmm0, xmmword ptr gs:[edi+8]"},
		{"VEX and RIP", obj.AMD64, "c5f9fe0501000000c3 c3", "vpaddd xmm0, xmm0, xmmword ptr [rip+.b2]; ret; ret"},
		{"BMI", obj.AMD64, "c4e2f1f7c7c4637bf0c605", "shlx rax, rdi, rcx; rorx r8d, esi, 5"},
		{"no ModRM byte", obj.AMD64, "c5f877c3", "vzeroupper; ret"},
		{"unknown as far as the next block", obj.AMD64, "c4e278ffc3 c3", ".byte 0xc4, 0xe2, 0x78, 0xff, 0xc3; ret"},
		{"cut short", obj.AMD64, "c5 c4637bf0c6 488b", ".byte 0xc5; .byte 0xc4, 0x63, 0x7b, 0xf0, 0xc6; .byte 0x48, 0x8b"},
		{"one unknown word", obj.ARM64, "ffffffffffffff17", ".byte 0xff, 0xff, 0xff, 0xff; b .b1"},
	} {
		f := Function{Machine: test.machine, Symbol: new(obj.Symbol), Landmarks: codegen.Landmarks{Labels: []uint32{0}}}
		for i, block := range strings.Fields(test.blocks) {
			code, err := hex.DecodeString(block)
			if err != nil {
				t.Fatal(err)
			}
			f.Blocks, f.Landmarks.Labels = append(f.Blocks, ssa.Block(i+1)), append(f.Landmarks.Labels, f.Landmarks.Data)
			f.Symbol.Bytes = slices.Concat(f.Symbol.Bytes, code)
			f.Landmarks.Data = uint32(len(f.Symbol.Bytes))
		}
		var texts []string
		for _, line := range List(f) {
			texts = append(texts, line.Text)
		}
		if got := strings.Join(texts, "; "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
