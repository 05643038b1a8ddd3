package text_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

const sampleScript = `(module $m (func (export "f")))
(register "lib" $m)
(assert_return (invoke $m "f" (ref.extern 1) (ref.null func)) (v128.const f32x4 nan:canonical 1 -0 inf))
(assert_return (invoke "f" (ref.host 2)) (ref.i31) (ref.null) (either (i32.const 1) (ref.null none)))
(assert_trap (module binary "\00asm" "\01\00\00\00") "out of bounds")
(assert_malformed
  (module quote "(func" " oops)") "unknown operator")
(module definition $d (func
  oops))
(module instance $i $d)
(assert_exception (invoke "f"))
(get "g")
(assert_suspension (invoke "f") "unhandled")
`

func TestScriptCommands(t *testing.T) {
	script, err := text.ParseScript("in.wast", []byte(sampleScript))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range script.Commands {
		got = append(got, fmt.Sprint(c.Line, " ", c.Kind))
	}
	want := []string{
		"1 module", "2 register", "3 assert_return", "4 assert_return", "5 assert_uninstantiable",
		"6 assert_malformed", "8 module definition", "10 module instance", "11 assert_exception", "12 action",
		"13 unsupported command",
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if got, want := fmt.Sprint(script.Commands[2].Action.Args, script.Commands[2].Results),
		"[(ref.extern 1) (ref.null func)] [(v128.const f32x4 nan:canonical 1 -0 inf)]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := fmt.Sprint(script.Commands[3].Action.Args, script.Commands[3].Results),
		"[(ref.host 2)] [(ref.i31) (ref.null) (either (i32.const 1) (ref.null none))]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if fault, ok := errors.AsType[*wasm.Error](script.Commands[10].Err); !ok || fault.Feature != wasm.StackSwitching {
		t.Errorf("assert_suspension: %v", script.Commands[10].Err)
	}
	for i, want := range map[int]string{5: "in.wast:7: quoted text:1:7: unknown operator", 6: "in.wast:9:3: unknown operator"} {
		if _, err := script.Commands[i].Module.Load(wasm.V2); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestScriptErrors(t *testing.T) {
	for source, want := range map[string]string{
		"(module)\n(assert_retrun)":                 `in.wast:2:1: unexpected token "(assert_retrun", want a command`,
		"(module)\n(module (func)":                  `in.wast:2:1: unexpected end of input: this "(" is never closed`,
		`(invoke "f" (f32.const nan:canonical))`:    `in.wast:1:24: unexpected token "nan:canonical", want a float`,
		`(assert_invalid (module instance $m) "x")`: "in.wast:1:17: an assertion takes a module that is written out",
		"\x00asm\x01\x00\x00\x00":                   "in.wast: this is a binary module, not a script",
	} {
		if _, err := text.ParseScript("in.wast", []byte(source)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMatchesBits(t *testing.T) {
	for _, c := range []struct {
		pattern string
		lo, hi  uint64
		want    bool
	}{
		{"i32.const -1", 0xffffffff, 9, true},
		{"i64.const -1", 0xffffffff, 0, false},
		{"f32.const 0", 0x80000000, 0, false},
		{"f32.const nan:canonical", 0xffc00000, 0, true},
		{"f32.const nan:canonical", 0x7fc00001, 0, false},
		{"f32.const nan:arithmetic", 0x7fc00001, 0, true},
		{"f32.const nan:arithmetic", 0x7fa00000, 0, false},
		{"f64.const nan:arithmetic", 0x7ff0000000000000, 0, false},
		{"f64.const 0x1.fffffffffffffp-1023", 1 << 52, 0, true}, // a tie, which goes to the even neighbour
		{"v128.const f64x2 0 nan:canonical", 0, 0xfff8000000000000, true},
		{"v128.const f64x2 0 nan:canonical", 1, 0xfff8000000000000, false},
		{"v128.const i16x8 1 0 0 0 0 0 0 -1", 1, 0xffff << 48, true},
		{"v128.const i16x8 1 0 0 0 0 0 0 -1", 1, 0x7fff << 48, false},
	} {
		script, err := text.ParseScript("", []byte(`(assert_return (get "g") (`+c.pattern+"))"))
		if err != nil {
			t.Fatal(err)
		}
		if got := script.Commands[0].Results[0].MatchesBits(c.lo, c.hi); got != c.want {
			t.Errorf("%s against %#x %#x: got %v", c.pattern, c.lo, c.hi, got)
		}
	}
}

func FuzzParseScript(f *testing.F) {
	f.Add([]byte(sampleScript))
	f.Fuzz(func(t *testing.T, data []byte) {
		expectFault := func(err error) {
			if _, ok := errors.AsType[*wasm.Error](err); err != nil && !ok {
				t.Fatalf("%#v is not a fault in the script", err)
			}
		}
		script, err := text.ParseScript("in", data)
		if expectFault(err); err != nil {
			return
		}
		for _, c := range script.Commands {
			if c.Module != nil {
				_, err := c.Module.Load(wasm.Supported)
				expectFault(err)
			}
		}
	})
}
