package inspect

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// awkwardName has a meaning in HTML, JavaScript, DOT and terminals.
const awkwardName = "</script><b id=\"injected\">&amp; \\N \"v1\" \x1b[2J\n"

// crowded is a command whose function "crowded", also called awkwardName, has
// more values live around a loop with calls than any target has registers.
func crowded(loops int) string {
	const values = 40
	var body strings.Builder
	for loop := range loops {
		body.WriteString("(loop $again\n")
		for i := 1; i <= values; i++ {
			fmt.Fprintf(&body, "(local.set %d (i32.add (local.get %d) (i32.load offset=%d (local.get 0))))\n", i, i, 4*(i+loop))
		}
		body.WriteString("(br_if $again (local.tee 0 (call $yield))))\n")
	}
	for i := 1; i <= values; i++ {
		fmt.Fprintf(&body, "(i32.store offset=%d (local.get 0) (local.get %d))\n", 4*i, i)
	}
	var id strings.Builder
	for _, b := range []byte(awkwardName) {
		fmt.Fprintf(&id, `\%02x`, b)
	}
	return fmt.Sprintf(`(module
		(import "wasi_snapshot_preview1" "sched_yield" (func $yield (result i32)))
		(memory (export "memory") 1)
		(func $"%s" (export "crowded") (param i32) (local %s) %s)
		(func (export "_start") (call 1 (call $yield))))`, &id, strings.Repeat("i32 ", values), &body)
}

var withoutInlining = compile.Config{Level: compile.MaxLevel, Disabled: compile.Set([]string{"inline"})}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func load(t *testing.T, source string) *wasm.Module {
	t.Helper()
	return must(text.Load("test.wat", []byte(source), wasm.Supported))(t)
}

func choose(t *testing.T, source, name string) *Subject {
	t.Helper()
	m := load(t, source)
	return must(Choose(m, must(compile.NewInspector(withoutInlining, m, nil))(t), name))(t)
}

// filter runs an outside program, which must succeed without a word.
func filter(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, program), args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	output, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v\n%.3000s", program, err, &complaints)
	}
	return string(output)
}
