package elf

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

const testLimit = 0x6000_0000

// sum returns a program whose function "sum" uses every section and every kind
// of reference to compute 30 + 10 + 0 + 2, and whose "start" exits with that.
func sum() *obj.Object {
	return &obj.Object{Machine: obj.AMD64, Symbols: []*obj.Symbol{
		{Name: "counter", Section: obj.Zero, Align: 4096, Size: 1 << 20},
		{Name: "start", Section: obj.Text, Align: 16,
			Bytes: []byte{
				0xe8, 0, 0, 0, 0, // call sum
				0x89, 0xc7, // mov edi, eax
				0x03, 0x3c, 0x25, 0, 0, 0, 0, // add edi, [counter+8]
				0xb8, 60, 0, 0, 0, // mov eax, SYS_exit
				0x0f, 0x05, // syscall
			},
			Relocs: []obj.Reloc{
				{Target: "sum", Addend: -4, Offset: 1, Kind: obj.Rel32},
				{Target: "counter", Addend: 8, Offset: 10, Kind: obj.Abs32},
			}},
		{Name: "sum", Label: "sum(int, \x00\x1b[2J\xff)", Section: obj.Text, Align: 64,
			Bytes: []byte{
				0x48, 0x8b, 0x05, 0, 0, 0, 0, // mov rax, [pointer]
				0x8b, 0x00, // mov eax, [rax]
				0x03, 0x05, 0, 0, 0, 0, // add eax, [ten]
				0x83, 0x05, 0, 0, 0, 0, 2, // add dword [counter], 2
				0x03, 0x05, 0, 0, 0, 0, // add eax, [counter]
				0xc3, // ret
			},
			Relocs: []obj.Reloc{
				{Target: "pointer", Addend: -4, Offset: 3, Kind: obj.Rel32},
				{Target: "ten", Addend: -4, Offset: 11, Kind: obj.Rel32},
				{Target: "counter", Addend: -5, Offset: 17, Kind: obj.Rel32},
				{Target: "counter", Addend: -4, Offset: 24, Kind: obj.Rel32},
			}},
		{Name: "table", Section: obj.ReadOnly, Align: 4, Bytes: []byte{1, 0, 0, 0, 30, 0, 0, 0}},
		{Name: "ten", Section: obj.Data, Align: 4, Bytes: []byte{10, 0, 0, 0}},
		{Name: "pointer", Section: obj.Data, Align: 8, Bytes: make([]byte, 8),
			Relocs: []obj.Reloc{{Target: "table", Addend: 4, Kind: obj.Abs64}}},
	}}
}

func link(t *testing.T, o *obj.Object) (*Executable, *elf.File) {
	t.Helper()
	exe, err := Link(o, "start", testLimit)
	if err != nil {
		t.Fatal(err)
	}
	return exe, parse(t, exe.Bytes)
}

func parse(t *testing.T, file []byte) *elf.File {
	t.Helper()
	f, err := elf.NewFile(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func needLinuxAMD64(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("runs linux/amd64 code")
	}
}

func wantExit(t *testing.T, path string, want int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), path)
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != want {
		t.Errorf("%s: %v, want exit status %d", filepath.Base(path), err, want)
	}
}

func TestLinkedProgramRuns(t *testing.T) {
	needLinuxAMD64(t)
	exe, _ := link(t, sum())
	path := filepath.Join(t.TempDir(), "sum")
	if err := os.WriteFile(path, exe.Bytes, 0o755); err != nil {
		t.Fatal(err)
	}
	wantExit(t, path, 42)
}

func TestSegments(t *testing.T) {
	exe, f := link(t, sum())
	if f.Type != elf.ET_EXEC || f.Machine != elf.EM_X86_64 {
		t.Errorf("the file is %v for %v", f.Type, f.Machine)
	}
	if len(exe.Bytes) > 2048 {
		t.Errorf("the file takes %d bytes, so it must be padded", len(exe.Bytes))
	}
	want := []elf.ProgHeader{
		{Type: elf.PT_LOAD, Flags: elf.PF_R | elf.PF_X},
		{Type: elf.PT_LOAD, Flags: elf.PF_R},
		{Type: elf.PT_LOAD, Flags: elf.PF_R | elf.PF_W},
		{Type: elf.PT_GNU_STACK, Flags: elf.PF_R | elf.PF_W},
	}
	if len(f.Progs) != len(want) {
		t.Fatalf("%d segments, want %d", len(f.Progs), len(want))
	}
	var end uint64
	for i, p := range f.Progs {
		if p.Type != want[i].Type || p.Flags != want[i].Flags {
			t.Errorf("segment %d is %v %v, want %v %v", i, p.Type, p.Flags, want[i].Type, want[i].Flags)
		}
		if p.Type != elf.PT_LOAD {
			continue
		}
		if p.Vaddr%(64<<10) != p.Off%(64<<10) || p.Vaddr&^(64<<10-1) < end {
			t.Errorf("segment %d (%#x, from offset %#x) cannot be mapped with 64 KiB pages", i, p.Vaddr, p.Off)
		}
		end = p.Vaddr + p.Memsz
	}
}

func TestEmptySectionsHaveNoSegment(t *testing.T) {
	_, f := link(t, &obj.Object{Machine: obj.ARM64, Symbols: []*obj.Symbol{{Name: "start", Bytes: make([]byte, 4)}}})
	if len(f.Progs) != 2 || f.Machine != elf.EM_AARCH64 {
		t.Errorf("%d segments for %v, want code and the stack's marker for AArch64", len(f.Progs), f.Machine)
	}
}

func TestSymbols(t *testing.T) {
	o := sum()
	exe, f := link(t, o)
	symbols, err := f.Symbols()
	if err != nil || len(symbols) != len(o.Symbols) {
		t.Fatalf("%d symbols, %v; want %d", len(symbols), err, len(o.Symbols))
	}
	for i, want := range []struct {
		name, section string
		typ           elf.SymType
		size          uint64
	}{
		{"counter", ".bss", elf.STT_OBJECT, 1 << 20},
		{"start", ".text", elf.STT_FUNC, 21},
		{"sum(int, \ufffd\ufffd[2J\ufffd)", ".text", elf.STT_FUNC, 29},
		{"table", ".rodata", elf.STT_OBJECT, 8},
		{"ten", ".data", elf.STT_OBJECT, 4},
		{"pointer", ".data", elf.STT_OBJECT, 8},
	} {
		got := symbols[i]
		if got.Name != want.name || f.Sections[got.Section].Name != want.section || elf.ST_TYPE(got.Info) != want.typ || got.Size != want.size {
			t.Errorf("symbol %d is %+v, want %+v", i, got, want)
		}
		if address, _ := exe.Address(o.Symbols[i].Name); address != got.Value || address%uint64(o.Symbols[i].Align) != 0 {
			t.Errorf("%s: Address gives %#x and the table %#x, want them equal and aligned", want.name, address, got.Value)
		}
	}
	if f.Entry != symbols[1].Value {
		t.Errorf("entry is %#x, want %#x", f.Entry, symbols[1].Value)
	}
	if _, ok := exe.Address("absent"); ok {
		t.Error("an absent symbol has an address")
	}
}

func TestGapsInCodeTrap(t *testing.T) {
	o := sum()
	exe, f := link(t, o)
	text := f.Section(".text")
	code, _ := text.Data()
	start, _ := exe.Address("start")
	next, _ := exe.Address("sum")
	gap := code[start-text.Addr+uint64(len(o.Symbols[1].Bytes)) : next-text.Addr]
	if len(gap) == 0 || bytes.Count(gap, []byte{0xcc}) != len(gap) {
		t.Errorf("between functions: % x, want int3", gap)
	}
}

// Compiled runtime symbols are shared between links.
func TestLinkLeavesItsInputAlone(t *testing.T) {
	o := sum()
	link(t, o)
	if got := binary.LittleEndian.Uint64(o.Symbols[5].Bytes); got != 0 {
		t.Errorf("the input was patched with %#x", got)
	}
}

func TestLinkErrors(t *testing.T) {
	for _, test := range []struct {
		want   string
		damage func(s []*obj.Symbol)
	}{
		{`symbol "ten" is defined twice`, func(s []*obj.Symbol) { s[3].Name = "ten" }},
		{`undefined symbols: "table" (used by "pointer"), "ten" (used by "sum")`, func(s []*obj.Symbol) { s[3].Name, s[4].Name = "a", "b" }},
		{`the entry point "start" is not a defined function`, func(s []*obj.Symbol) { s[1].Section = obj.Data }},
		{`symbol "table": alignment is 3`, func(s []*obj.Symbol) { s[3].Align = 3 }},
		{`symbol "counter": size is 18446744073709551615 bytes`, func(s []*obj.Symbol) { s[0].Size = 1<<64 - 1 }},
		{`symbol "pointer": reference to "table" ends at byte 9 of 8`, func(s []*obj.Symbol) { s[5].Relocs[0].Offset = 1 }},
		{`symbol "start": the reference at byte 1 to "sum"+4294967296`, func(s []*obj.Symbol) { s[1].Relocs[0].Addend = 1 << 32 }},
		{`symbol "start": the reference at byte 10 to "counter"+2147483648`, func(s []*obj.Symbol) { s[1].Relocs[1].Addend = 1 << 31 }},
	} {
		o := sum()
		test.damage(o.Symbols)
		if _, err := Link(o, "start", testLimit); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestAddressLimit(t *testing.T) {
	o := sum()
	exe, _ := link(t, o)
	counter, _ := exe.Address("counter")
	o.Symbols[0].Size = testLimit - counter
	link(t, o)

	o.Symbols[0].Size++
	_, err := Link(o, "start", testLimit)
	if size, ok := errors.AsType[*SizeError](err); !ok || size.Size != size.Limit+1 {
		t.Errorf("one byte past the limit: got %v", err)
	}
}
