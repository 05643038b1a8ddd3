package codegen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/spec-tests/script"
	"github.com/ingot-wasm/ingot/wasm"
)

// trial is a script of one module, whose expected results a model in Go computes.
type trial struct {
	fields, commands strings.Builder
	exported         map[string]bool
}

// export adds a function, named after its text, and returns that name.
func (s *trial) export(text string) string {
	if s.exported == nil {
		s.exported = map[string]bool{}
	}
	if !s.exported[text] {
		s.exported[text] = true
		fmt.Fprintf(&s.fields, "(func (export %q) %s)\n", text, text)
	}
	return text
}

func (s *trial) expect(name, args, results string) {
	fmt.Fprintf(&s.commands, "(assert_return (invoke %q %s) %s)\n", name, args, results)
}

func (s *trial) expectTrap(name, args, message string) {
	fmt.Fprintf(&s.commands, "(assert_trap (invoke %q %s) %q)\n", name, args, message)
}

// eachCPU runs a trial on every baseline, with and without the optimiser, and with
// the memory at a fixed address and elsewhere.
func eachCPU(t *testing.T, build func(s *trial, cpu string)) {
	for cpu, target := range map[string]string{"x86-64-v2": "linux/amd64", "x86-64-v3": "linux/amd64", "armv8.0": "linux/arm64"} {
		t.Run(cpu, func(t *testing.T) {
			t.Parallel()
			testenv.Runs(t, target)
			var s trial
			build(&s, cpu)
			source := "(module " + commonFields() + s.fields.String() + ")\n" + s.commands.String()
			lines := strings.Split(source, "\n")
			for _, v := range []struct {
				level   int
				general bool
			}{{0, false}, {2, false}, {2, true}} {
				config := compile.Config{Target: target, CPU: cpu, Level: v.level, Verify: true, Disabled: map[string]bool{"inline": true}}
				opts := script.Options{Config: config, Features: wasm.Supported, General: v.general}
				outcomes := script.Run(t.Context(), opts, "trial", []byte(source))
				if want := 1 + strings.Count(s.commands.String(), "\n"); len(outcomes) != want {
					t.Errorf("%+v: %d commands ran, want %d", v, len(outcomes), want)
				}
				for _, o := range outcomes {
					if o.Status != script.Passed {
						t.Errorf("%+v: %.2000s\ngot %.2000s", v, lines[max(o.Line-1, 0)], o.Got)
						break
					}
				}
			}
		})
	}
}

// crowd is more values of a bank than any target has registers for.
const crowd = 34

// commonFields has the globals $g0, $f0 and on, which hold their own numbers.
// The optimiser cannot know that, since an export might change them.
func commonFields() string {
	var globals, sets string
	for i := range crowd {
		globals += fmt.Sprintf("(global $g%d (mut i64) (i64.const %[1]d)) (global $f%[1]d (mut f64) (f64.const %[1]d))", i)
		sets += fmt.Sprintf("(global.set $g%d (local.get 0)) (global.set $f%[1]d (local.get 1))", i)
	}
	return globals + `(func (export "set") (param i64 f64)` + sets + ") (func $nothing)"
}

// crowded declares locals and keeps them alive across code that leaves nothing on
// the stack. It traps if any has changed.
func crowded(typ, code string) (locals, body string) {
	var before, after strings.Builder
	for i := range crowd {
		value := fmt.Sprintf("(global.get $g%d)", i)
		found := fmt.Sprintf("(local.get $k%d)", i)
		if typ == "f64" {
			value, found = fmt.Sprintf("(global.get $f%d)", i), "(i64.trunc_sat_f64_s "+found+")"
		}
		locals += fmt.Sprintf("(local $k%d %s)", i, typ)
		fmt.Fprintf(&before, "(local.set $k%d %s)", i, value)
		fmt.Fprintf(&after, "(if (i64.ne %s (i64.const %d)) (then unreachable))", found, i)
	}
	return locals, before.String() + code + after.String()
}

func constant(typ string, bits uint64) string {
	if typ == "i32" {
		bits = uint64(uint32(bits))
	}
	return fmt.Sprintf("(%s.const %#x)", typ, bits)
}

// edges are on either side of each limit of an immediate, and of each width.
var edges = []uint64{
	0, 1, 0x7f, 0x80, 0xff, 0x100, 0x8001, 0x1_0000, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, 0x1_0000_0000,
	1<<63 - 1, 1 << 63, 0xffff_ffff_8000_0000, 1<<64 - 2, 1<<64 - 1, 0x1234_5678_9abc_def0,
}
