package object

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
)

func (h *host) example(name string) string { return filepath.Join(testenv.Root(h), "examples", name) }

func TestExampleInC(t *testing.T) {
	h := nativeHost(t)
	h.object("calc", h.read(h.example("calc/calc.wat")))
	h.gcc(h.example("calc/main.c"), "calc.o")
	const want = `1 / 0: integer divide by zero
17 / 5: 3, remainder 2
divisions: 2
so far: 10
so far: 30
so far: 60
sum: 60
past the end: out of bounds memory access
`
	if got := h.succeed("./a.out"); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestExampleInGo(t *testing.T) {
	h := nativeHost(t)
	testenv.Program(t, "gcc")
	h.object("calc", h.read(h.example("calc/calc.wat")))
	h.write("main.go", h.read(h.example("cgo/main.go")))
	h.succeed("env", "CGO_ENABLED=1", "go", "build", "-tags", "ingot", "-o", "a.out", "main.go")
	const want = `1 / 0: integer divide by zero
far away: out of bounds memory access
so far: 10
so far: 30
so far: 60
sum: 60
recovered: runtime error: invalid memory address or nil pointer dereference
`
	if got := h.succeed("./a.out"); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestBacktraceCrossesBothStacks(t *testing.T) {
	h := nativeHost(t)
	h.object("calc", h.read(h.example("calc/calc.wat")))
	h.gcc(h.example("calc/main.c"), "calc.o")
	got := h.succeed(testenv.Program(t, "gdb"), "-nx", "-batch", "-ex", "break report", "-ex", "run", "-ex", "backtrace", "./a.out")
	if !regexp.MustCompile(`(?s)#0 .*report .* in sum .* in main `).MatchString(got) {
		t.Errorf("the backtrace does not lead from report through sum to main:\n%s", got)
	}
}
