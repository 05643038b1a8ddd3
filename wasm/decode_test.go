package wasm

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestEncodeDecodeRoundTrip(t *testing.T) {
	want := everySection()
	got := mustLoad(t, Encode(want))
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Module{}), cmpopts.IgnoreFields(Expr{}, "Offset")); diff != "" {
		t.Error(diff)
	}
}

func TestEveryInstructionRoundTrips(t *testing.T) {
	samples := map[Imm]Instr{
		ImmNone: {}, ImmFence: {}, ImmMemory: {Index: 200}, ImmMemoryCopy: {Index: 1, Index2: 2},
		ImmTag: {Index: 7}, ImmType: {Index: 8}, ImmField: {Index: 1, Index2: 2}, ImmArrayFixed: {Index: 1, Index2: 2},
		ImmArrayData: {Index: 1, Index2: 2}, ImmArrayElem: {Index: 1, Index2: 2}, ImmArrayCopy: {Index: 1, Index2: 2},
		ImmCast: {Type: RefType(HeapOf(64), false)}, ImmBrOnCast: {Index: 1, Type: RefType(HeapOf(64), false), Type2: AnyRef},
		ImmTryTable: {Block: BlockType{Result: RefType(HeapExn, false)}, Catches: []Catch{{CatchTagRef, 1, 2}, {CatchAll, 0, 3}}},
		ImmBlock:    {Block: BlockType{Index: 64, HasIndex: true}}, ImmLabels: {Labels: []uint32{1, 300, 0}},
		ImmLabel: {Index: 200}, ImmFunc: {Index: 1<<32 - 1}, ImmLocal: {Index: 1}, ImmGlobal: {Index: 2},
		ImmTable: {Index: 3}, ImmElem: {Index: 4}, ImmData: {Index: 5}, ImmMemoryInit: {Index: 6},
		ImmIndirect: {Index: 1, Index2: 2}, ImmTableInit: {Index: 1, Index2: 2}, ImmTableCopy: {Index: 1, Index2: 2},
		ImmMemArg: {Index: 1, Align: 63, MemOffset: 1<<64 - 1}, ImmMemArgLane: {MemOffset: 8, Lane: 1}, ImmLane: {Lane: 200},
		ImmI32: {Bits: 1 << 31}, ImmI64: {Bits: 1 << 63}, ImmF32: {Bits: 0x7fa00001}, ImmF64: {Bits: 0xfff4000000000001},
		ImmV128: {V128: [16]byte{1, 15: 2}}, ImmShuffle: {V128: [16]byte{31, 15: 1}},
		ImmHeapType: {Type: ExternRef}, ImmSelect: {Type: V128},
	}
	for op := OpInvalid + 1; op < NumOpcodes; op++ {
		want, ok := samples[op.Info().Imm]
		if !ok || op.String() == "" {
			t.Fatalf("opcode %d (%s) lacks a row, or a sample of its immediates", op, op)
		}
		want.Op = op
		if op == OpRefTestNull || op == OpRefCastNull {
			want.Type = RefType(want.Type.Heap(), true)
		}
		var got Instr
		r := NewReader(Expr{Code: AppendInstr(nil, &want)})
		if !r.Next(&got) || !reflect.DeepEqual(got, want) || r.left() != 0 {
			t.Errorf("%s: got %+v, want %+v (%v)", op, got, want, r.Err())
		}
	}
}

func TestReaderDoesNotAllocate(t *testing.T) {
	body := everySection().Funcs[1].Body
	allocations := testing.AllocsPerRun(10, func() {
		var in Instr
		for r := NewReader(body); r.Next(&in); {
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestPaddedNumbersAsLinkersWriteThem(t *testing.T) {
	const padded0 = "\x80\x80\x80\x80\x00"
	m := withBodies("\x10" + padded0 + "\x41\xff\xff\xff\xff\x7f" + "\x11" + padded0 + padded0)
	m.Tables = []Table{{Elem: FuncRef}}
	var in Instr
	r := NewReader(mustLoad(t, Encode(m)).Funcs[0].Body)
	if r.Next(&in); !r.Next(&in) || in.Bits != 1<<32-1 {
		t.Errorf("the padded -1 reads as %#x", in.Bits)
	}
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	named := withBodies("", "\x41\x00\x44"+strings.Repeat("\x00", 8)+"\x6a")
	named.Funcs[1].Name = "add\x1b[2J"
	twice := &Module{Memories: []Memory{{}}, Exports: []Export{{"m", KindMemory, 0}, {"m", KindMemory, 0}}}
	for _, c := range []struct {
		data []byte
		kind ErrorKind
		want string
	}{
		{Encode(named), Invalid, `func 1 "add\x1b[2J" at 0x2b: type mismatch: i32.add: operand 2 is f64, want i32`},
		{bodyBinary("\x41\x00\x6a"), Invalid, "func 0 at 0x1e: type mismatch: i32.add: the stack holds (i32), want (i32, i32)"},
		{bodyBinary("\xff"), Malformed, "func 0 at 0x1c: illegal opcode 0xff"},
		{bodyBinary("\x10\x07"), Invalid, "func 0 at 0x1c: unknown function 7 in call: the module has 1"},
		{bodyBinary("\xd0\x80\x80\x80\x80\x08\x1a"), Invalid, "func 0 at 0x1d: unknown type 2147483648: a module has at most 1000000"},
		{bodyBinary("\x1f\x40\x01\x04\x00\x0b"), Malformed, "func 0 at 0x1f: malformed catch clause 0x04, want 0 to 3"},
		{bodyBinary("\xfb\x18\x04\x00\x6e\x6e"), Malformed, "func 0 at 0x1e: malformed br_on_cast flags 0x04, want 0 to 3"},
		{bodyBinary("\x28\x80\x01\x00"), Malformed, "func 0 at 0x1d: malformed memop flags 0x80, want the logarithm of an alignment"},
		{binaryOf("\x04\x01\x70\x02\x00"), Malformed, "malformed limits flags 0x02, want only the bits of 0x05"},
		{bodyBinary("\x0b"), Malformed, "func 0 at 0x1d: section size mismatch: 1 bytes follow the final end"},
		{Encode(twice), Invalid, `export 1 at 0x14: duplicate export name "m"`},
		{bodyBinary("\x01\x01\x01")[:0x1d], Malformed, "func 0 at 0x1d: unexpected end: the module is truncated, and lacks 3 of the code section's 7 bytes"},
		{binaryOf("\x05\x00", "\x01\x00"), Malformed, "type section at 0xb: unexpected content after last section"},
		{[]byte("\x00asm\x0d\x00\x01\x00"), Malformed, "this is a WebAssembly component"},
		{[]byte("\x00asm\x02\x00\x00\x00"), Malformed, "at 0x4: unknown binary version 2, want 1"},
		{[]byte("\x7fELF"), Malformed, `magic header not detected: the input starts with "\x7fELF"`},
		// A malformed function outranks an earlier invalid one.
		{Encode(withBodies("\x1a", "\x05")), Malformed, "func 1 at 0x21: END opcode expected"},
	} {
		t.Run(c.want, func(t *testing.T) { _ = mustRefuse(t, c.data, c.kind, c.want) })
	}
}

func TestMissingFeaturesAreNamed(t *testing.T) {
	for _, c := range []struct {
		data    []byte
		feature Features
		want    string
	}{
		{bodyBinary("\x12\x00"), TailCalls, "func 0 at 0x1c: return_call needs tail calls, which WebAssembly 2.0 lacks"},
		{bodyBinary("\x06\x40\x0b"), LegacyExceptions, "try needs legacy exception handling"},
		{bodyBinary("\x1f\x40\x00\x0b"), Exceptions, "try_table needs"},
		{bodyBinary("\x02\x69\x0b"), Exceptions, "the type exnref needs"},
		{bodyBinary("\x14\x00"), FunctionReferences, "call_ref needs"},
		{bodyBinary("\xd0\x00"), FunctionReferences, "a reference to a defined type needs"},
		{bodyBinary("\xfb\x1e"), GC, "i31.get_u needs"},
		{bodyBinary("\xfe\x4e\x02\x00"), Threads, "i64.atomic.rmw32.cmpxchg_u needs"},
		{bodyBinary("\xfd\x93\x02"), RelaxedSIMD, "i32x4.relaxed_dot_i8x16_i7x16_add_s needs"},
		{bodyBinary("\xfc\x16"), WideArithmetic, "i64.mul_wide_u needs"},
		{bodyBinary("\x3f\x01"), MultiMemory, "a memory index needs"},
		{bodyBinary("\x28\x42\x01\x00"), MultiMemory, "a memory index needs"},
		{binaryOf("\x05\x02\x00\x00\x00\x00"), MultiMemory, "memory 1 at 0xd: a second memory needs multiple memories"},
		{binaryOf("\x05\x01\x04\x00"), Memory64, "memory 0 at 0xb: a memory with 64-bit indices needs"},
		{binaryOf("\x02\x01\x01a\x01b\x02\x03\x01\x01"), Threads, "import 0 at 0x10: a shared memory needs threads"},
		{binaryOf("\x01\x01\x5f\x00"), GC, "type 0 at 0xb: a struct type needs"},
		{binaryOf("\x0d\x01\x00\x00"), Exceptions, "tag section at 0xa: a tag needs exception handling"},
	} {
		_, err := Load(c.data, V2)
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Feature != c.feature || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	for want, data := range map[string][]byte{
		"suspend needs stack switching":                           bodyBinary("\xe2\x00"),
		"a continuation type needs stack switching":               binaryOf("\x01\x01\x5d\x00"),
		"a memory with its own page size needs custom page sizes": binaryOf("\x05\x01\x08\x00\x00"),
	} {
		_ = mustRefuse(t, data, Malformed, want+", which Ingot does not support")
	}
	_, err := Load(Encode(everySection()), V2)
	if want := "i32.add needs extended constant expressions, which WebAssembly 2.0 lacks"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// A cut is harmless only between sections, where nothing announces more.
func TestEveryTruncationIsReported(t *testing.T) {
	data := Encode(everySection())
	boundaries := []int{headerSize}
	for c := (cursor{data: data, pos: headerSize}); c.left() > 0; {
		c.byte()
		c.sized()
		boundaries = append(boundaries, c.pos)
	}
	for n := range data {
		if !slices.Contains(boundaries, n) {
			_ = mustRefuse(t, data[:n], Malformed, "unexpected end")
		}
	}
}

func TestBranchHints(t *testing.T) {
	// The offsets count from the declaration of locals, here of three bytes.
	m := mustLoad(t, binaryOf("\x01\x01\x60\x00\x00", "\x03\x01\x00",
		"\x00\x19"+BranchHintSection+"\x01\x00\x02"+"\x05\x01\x01"+"\x0d\x01\x00",
		"\x0a\x01\x10\x01\x01\x7f"+strings.Repeat("\x20\x00\x0d\x00", 3)+"\x0b"))
	var got [][2]bool
	var in Instr
	for r := NewReader(m.Funcs[0].Body); r.Next(&in); {
		if likely, ok := m.Funcs[0].Hint(&in); in.Op == OpBrIf {
			got = append(got, [2]bool{likely, ok})
		}
	}
	if want := [][2]bool{{true, true}, {false, false}, {false, true}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDamagedCustomSectionsAreIgnored(t *testing.T) {
	for _, custom := range []Custom{
		{NameSection, []byte("\x01\x04\x01\x09\x01x")},    // no such function
		{NameSection, []byte("\x01\x04\x01\x00\x01\xff")}, // not UTF-8
		{NameSection, []byte("\x01\x7f")},
		{BranchHintSection, []byte("\x01\x09\x01\x01\x01\x01")}, // no such function
		{BranchHintSection, []byte("\x01\x00\x01\x00\x01\x01")}, // among the locals
		{BranchHintSection, []byte("\x01\x00\x01\x01\x01\x02")}, // neither 0 nor 1
	} {
		m := withBodies("")
		m.Customs = []Custom{custom}
		if f := mustLoad(t, Encode(m)).Funcs[0]; f.Name != "" || f.Hints != nil {
			t.Errorf("%q gave %+v", custom.Bytes, f)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(Encode(everySection()))
	f.Add(bodyBinary("\x02\x7f\x41\x01\x41\x00\x0e\x01\x00\x00\x0b\x28\x02\x00\xfd\x11\x1a"))
	f.Add(bodyBinary("\x00\x04\x7e\x42\x7f\x05\x00\x1b\x0b\x1a"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Load(data, Supported)
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); !ok || int(fault.Offset) > len(data) || fault.Error() == "" {
				t.Fatalf("%#v does not point into the input", err)
			}
			return
		}
		if malformed := firstMalformedBody(m, Supported); malformed != nil {
			t.Fatalf("valid, yet %v", malformed)
		}
		encoded := Encode(m)
		if again := Encode(mustLoad(t, encoded)); !bytes.Equal(again, encoded) {
			t.Fatalf("% x\nreads back as\n% x", encoded, again)
		}
	})
}
