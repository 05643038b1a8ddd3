package text_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

const sample = `;; Größe
(module $sample
  (import "env" "log" (func $log (param i32)))
  (memory (export "memory") (data "é\n\u{1F600}\00"))
  (table $t funcref (elem $count))
  (global $g (mut f64) (f64.const -0x1.8p1))
  (func $count (export "count") (param $n i32) (result i32) (local $v v128) ;; to zero
    (loop $again
      (call $log (local.get $n))
      (@metadata.code.branch_hint "\01")
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    local.get $n
    if $pick (result i32)
      (i32.load8_u offset=1 (i32.const 0))
    else
      (i8x16.extract_lane_s 3 (v128.const i16x8 1 2 3 4 5 6 7 -8))
    end $pick))
`

func mustLoad(t testing.TB, source string) *wasm.Module {
	t.Helper()
	m, err := text.Load("in.wat", []byte(source), wasm.Supported)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func toUTF16(s string, bigEndian bool) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

var waysToSave = map[string]func(string) string{
	"clean":            func(s string) string { return s },
	"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	"BOM":              func(s string) string { return "\ufeff" + s },
	"UTF-16LE":         func(s string) string { return toUTF16("\ufeff"+s, false) },
	"UTF-16BE":         func(s string) string { return toUTF16("\ufeff"+s, true) },
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := wasm.Encode(mustLoad(t, sample))
	for name, save := range waysToSave {
		if got := wasm.Encode(mustLoad(t, save(sample))); !bytes.Equal(got, want) {
			t.Errorf("%s gives another module", name)
		}
		_, err := text.Load("in.wat", []byte(save("(module\n\n  (;é;) (func oops))\n")), wasm.Supported)
		if want := "in.wat:3:15: unknown operator \"oops\"\n      (;é;) (func oops))\n                  ^"; err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
		script, err := text.ParseScript("in.wast", []byte(save("(module)\n\n(invoke \"f\")\n")))
		if err != nil || script.Commands[1].Line != 3 {
			t.Errorf("%s: got %+v, %v", name, script, err)
		}
	}
}

func TestContentDecidesTheFormat(t *testing.T) {
	for name, content := range map[string][]byte{"text.wasm": []byte(sample), "binary.wat": wasm.Encode(mustLoad(t, sample))} {
		m, err := text.Load(name, content, wasm.Supported)
		if err != nil || m.Name != "sample" || m.Funcs[1].Name != "count" || string(m.Datas[0].Bytes) != "é\n😀\x00" {
			t.Errorf("%s: got %+v, %v", name, m, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"", "in.wat: not a WebAssembly module: it is empty"},
		{";; nothing\n", "in.wat: not a WebAssembly module: it is empty"},
		{"<!DOCTYPE html>", `in.wat: not a WebAssembly module: it starts with "<!DOCTYPE html>"`},
		{"\x00as", "in.wat: at 0x3: unexpected end"},
		{"\x00asm\x0d\x00\x01\x00", "in.wat: this is a WebAssembly component"},
		{"(component)", "1:1: this is a WebAssembly component"},
		{toUTF16("(module)", false), "1:2: illegal character U+0000: text must be UTF-8"},
		{"(module) ;; Gr\xf6\xdfe", "1:15: malformed UTF-8 encoding: byte 0xf6; save the file as UTF-8"},
		{"(module\u00a0)", "1:8: illegal character U+00A0"},
		{"(module (export “f” (func 0)))", "1:17: illegal character U+201C"},
		{"(module\n (func (nop)\n (func)\n (func))", `2:2: this function is not closed by line 3: a ")" is missing`},
		{"(module (memory 1)", `1:1: unexpected end of input: this "(" is never closed`},
		{"(module))", `1:9: unexpected token ")", want the end of the input`},
		{"(module (; )", "1:9: unclosed comment"},
		{"(module (data \"a\n\"))", "1:15: unclosed string"},
		{`(data "\q")`, "1:8: illegal escape"},
		{`(module) (assert_return (invoke "f"))`, "this is a script, not a single module"},
		{"(func get_local 0)", `1:7: unknown operator "get_local": it is now called local.get`},
		{"(func nop (local i32))", `1:12: unexpected token "local": locals must come before`},
		{"(func block)", "1:7: unexpected token \")\": this block has no end"},
		{"(func call $f)", `1:12: unknown func "$f"`},
		{"(func block $l end br $l)", `1:23: unknown label "$l"`},
		{"(func i32.const 4294967296)", "1:17: constant out of range"},
		{`(func (@metadata.code.branch_hint "\01") nop)`, "a branch hint is for if or br_if, not nop"},

		// Faults that the decoder or the validator finds are traced back.
		{"(func)\n(func $f (result i32)\n  (i32.add (i32.const 1)\n (f32.const 2)))", `3:4: func 1 "f": type mismatch: i32.add: operand 2 is f32, want i32`},
		{"(func (result i32)\n  nop\n)", "3:1: func 0: type mismatch: end: the stack holds (), want (i32)"},
		{"(import \"a\" \"b\" (global i32))\n(global i32 (i64.const 0))", "2:1: global 1: type mismatch"},
		{"(func (export \"f\")\n (export \"f\"))", `2:2: export 1: duplicate export name "f"`},
		{"(func (param i32))\n(start 0)", "2:1: start section: start function 0 has the type (i32) -> ()"},
		{"(func $f)\n(table externref (elem $f))", "2:1: element segment 0: type mismatch"},
		{"(func)\n(func (param" + strings.Repeat(" i32", wasm.MaxParams+1) + "))", "2:7: type 1: 1001 parameters exceed Ingot's limit of 1000"},
		{"(func)\n(func (local" + strings.Repeat(" i32", wasm.MaxLocals+1) + "))", "2:1: func 1: 100001 locals in a function exceed"},

		{"(memory 1 (pagesize 1))", `1:12: "pagesize" needs custom page sizes, which Ingot does not support`},
		{"(func suspend 0)", `1:7: "suspend" needs stack switching`},
		{"(type (struct (field $x i32))) (func struct.get 0 $y)", `1:51: unknown field "$y"`},
		{"(type (sub (func))) (type (sub 0 0 (func)))", "1:27: sub type with 2 supertypes"},
		{"(rec\n (type (sub (array i8)))\n (type (sub 0 (array i16))))", "3:2: type 1: sub type does not match its supertype, type 0: field 0 is i16, want i8"},
		{"(func (local (ref 7)))", "unknown type 7"},
		{"(func (param (ref 4294967295)))", "1:19: unknown type 4294967295: a module has at most 1000000"},
		{"(func unreachable ref.as_non_null i32.eqz drop)", "i32.eqz: operand 1 is a reference, want i32"},
		{"(type (struct (field i32 i32))) (func i32.const 0 struct.new 0 drop)", "the stack holds only 1 of the 2 operands"},
		{"(func unreachable br_on_non_null 0)", "label 0 takes no values, want one that takes a reference"},
		{"(func unreachable select i32.const 1)", "end: the stack holds (a value, i32), want ()"},
		{"(func (try nop))", `1:12: unexpected token "nop", want (do ...)`},
		{"(func try catch_all delegate 0)", `1:21: unexpected token "delegate": no try without a catch`},
		{"(func $f (local (ref func)) (block (local.set 0 (ref.func $f))) (drop (local.get 0))) (elem declare func $f)", "1:72: func 0 \"f\": uninitialized local 0"},
		{"(memory 1 1 shared) (func (drop (i32.atomic.load align=2 (i32.const 0))))", "atomic alignment must be natural"},
		{"(memory 1 shared)", "shared memory must have maximum"},
	} {
		_, err := text.Load("in.wat", []byte(c.source), wasm.Supported)
		if _, ok := errors.AsType[*wasm.Error](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %q", c.source, err, c.want)
		}
	}
}

func TestV2NamesTheMissingFeature(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"(func return_call 0)", `1:7: "return_call" needs tail calls, which WebAssembly 2.0 lacks`},
		{"(tag)", `1:2: "tag" needs exception handling`},
		{"(type (struct))", `1:8: "struct" needs garbage collection`},
		{"(func (param (ref 0)))", `1:15: "ref" needs typed function references`},
		{"(memory 1 1 shared)", `1:13: "shared" needs threads`},
		{"(memory i64 1)", "1:9: a memory with i64 indices needs 64-bit memories"},
		{"(memory 1)\n(memory 1)", "2:1: memory 1: a second memory needs multiple memories"},
	} {
		mustLoad(t, c.source)
		if _, err := text.Load("in.wat", []byte(c.source), wasm.V2); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.source, err, c.want)
		}
	}
}

func TestNameAndCustomAnnotations(t *testing.T) {
	m := mustLoad(t, `(module $m (@name "λ m") (import "a" "b" (func $i (@name "first")))
(@custom "note" (after func) "a" "b")
(func $f (@name "second") (param $x (@name "x") i32)) (func $third))`)
	got := fmt.Sprintf("%s, %s, %s, %s, %s", m.Name, m.Funcs[0].Name, m.Funcs[1].Name, m.Funcs[2].Name, m.Customs)
	if want := "λ m, first, second, third, [{note ab}]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlainTryIsFoldedTry(t *testing.T) {
	plain := mustLoad(t, `(tag $e) (func block $out try $t try nop delegate $t catch $t $e rethrow $t catch $e br $out catch_all $t end $t end)`)
	folded := mustLoad(t, `(tag $e) (func (block (try (do (try (do nop) (delegate 0))) (catch 0 (rethrow 0)) (catch 0 (br 1)) (catch_all))))`)
	if got, want := text.Format(plain), text.Format(folded); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestExcerptsAreShortAndHarmless(t *testing.T) {
	padding := "(;" + strings.Repeat("é\x1b[2J\u202e", 10_000) + ";)"
	_, err := text.Load("in.wat", []byte(padding+`(func call $"\1b[2J")`+padding), wasm.Supported)
	if err == nil || len(err.Error()) > 600 || strings.ContainsAny(err.Error(), "\x1b\u202e") {
		t.Errorf("got %q", err)
	}
}

func TestAnnotationsAreNotInV2(t *testing.T) {
	for _, source := range []string{"(module (@a))", `(func $"f")`} {
		mustLoad(t, source)
		_, err := text.Load("in.wat", []byte(source), wasm.V2)
		if fault, ok := errors.AsType[*wasm.Error](err); !ok || fault.Feature != wasm.Annotations {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestBranchHintsSurviveFormat(t *testing.T) {
	f := &mustLoad(t, text.Format(mustLoad(t, sample))).Funcs[1]
	var hinted []string
	var in wasm.Instr
	for r := wasm.NewReader(f.Body); r.Next(&in); {
		if likely, ok := f.Hint(&in); ok {
			hinted = append(hinted, fmt.Sprint(in.Op, " ", likely))
		}
	}
	if got := strings.Join(hinted, ","); got != "br_if true" {
		t.Errorf("hints: %s", got)
	}
}

func TestTypeThatALaterSignatureDefines(t *testing.T) {
	// $x is local 1 only if the parser knows by then that type 0 has a parameter.
	mustLoad(t, "(func (type 0) (local $x f32) (drop (f32.neg (local.get $x)))) (func (param i32))")
}

func TestDeepNesting(t *testing.T) {
	const depth = 200_000
	nested := func(open, middle, close string) string {
		return strings.Repeat(open, depth) + middle + strings.Repeat(close, depth)
	}
	for _, body := range []string{
		"block $out " + nested("block $in br $out ", "", "end ") + "end",
		nested("(if (i32.const 0) (then ", "", "))"),
		"(drop " + nested("(i32.eqz ", "(i32.const 0)", ")") + ")",
		nested("(;", "", ";)") + nested("(@a ", "", ")"),
	} {
		source := "(func " + body + ")"
		if printed := text.Format(mustLoad(t, source)); len(printed) > 20*len(source) {
			t.Errorf("%.20s: %d bytes print as %d", body, len(source), len(printed))
		}
	}
	tooDeep := "(func " + strings.Repeat("loop ", wasm.MaxNesting+1) + ")"
	_, err := text.Load("in.wat", []byte(tooDeep), wasm.Supported)
	if fault, ok := errors.AsType[*wasm.Error](err); !ok || fault.Kind != wasm.TooLarge {
		t.Errorf("got %v", err)
	}
}

func TestFormat(t *testing.T) {
	m := mustLoad(t, `(func $"a b" (export "f\n") (param i32) (result f32)
		(if (result f32) (local.get 0) (then (f32.const -nan:0x1)) (else (f32.load offset=4 align=1 (i32.const -1)))))
		(memory 1) (data (i32.const 0) "\"\ff")`)
	want := `(module
  (type (;0;) (func (param i32) (result f32)))
  (memory (;0;) 1)
  (export "f\0a" (func $"a b"))
  (func (;0;) $"a b" (type 0) (param i32) (result f32)
    local.get 0
    if (result f32)
      f32.const -nan:0x1
    else
      i32.const -1
      f32.load offset=4 align=1
    end)
  (data (;0;) (offset i32.const 0) "\"\ff"))
`
	if got := text.Format(m); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte(sample))
	f.Add(wasm.Encode(mustLoad(f, sample)))
	f.Add([]byte(`(type $t (func)) (table 1 2 funcref) (elem $e (table 0) (offset i32.const 0) funcref (item ref.null func))
		(func (block $b (br_table $b 0 (i32.const 1))) (call_indirect (type $t) (select (result i32) (unreachable))))`))
	f.Add([]byte(`(rec (type $s (sub (struct (field $x (mut i8))))) (type $a (array (ref null $s)))) (tag $e (param anyref)) (memory i64 1 1 shared)
		(func (result anyref) (try_table (catch $e 0) (br_on_cast 1 anyref (ref $s) (array.new_fixed $a 1 (struct.new_default $s))) (throw $e))
			(try (do (drop (i32.atomic.load (i64.const 0)))) (catch $e (rethrow 0))) (return_call 0))`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := text.Load("in", data, wasm.Supported)
		if err == nil {
			checkFormat(t, m)
		} else if _, ok := errors.AsType[*wasm.Error](err); !ok || err.Error() == "" {
			t.Fatalf("%#v is not a fault in the module", err)
		}
	})
}

// BenchmarkLoad reads the module that $INGOT_MODULE names, in both formats.
func BenchmarkLoad(b *testing.B) {
	data := []byte(sample)
	if path := os.Getenv("INGOT_MODULE"); path != "" {
		var err error
		if data, err = os.ReadFile(path); err != nil {
			b.Fatal(err)
		}
	}
	m := mustLoad(b, string(data))
	for format, encode := range map[string]func() []byte{
		"binary": func() []byte { return wasm.Encode(m) },
		"text":   func() []byte { return []byte(text.Format(m)) },
	} {
		b.Run(format, func(b *testing.B) {
			input := encode()
			b.SetBytes(int64(len(input)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := text.Load("in", input, wasm.Supported); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
