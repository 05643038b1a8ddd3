package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/testenv"
)

func TestGDBBreaksStepsAndUnwinds(t *testing.T) {
	t.Parallel()
	module := clang(t, "t.c", "-O0")
	testenv.EachTarget(t, func(t *testing.T, target string) {
		for _, level := range []ingot.Level{ingot.O0, ingot.O2} {
			p := build(t, module, ingot.Options{Target: target, Level: level})
			expect(t, p.debug("tbreak t.c:11\ncontinue\nnext\nstep\nbt\ncontinue\nbt"),
				`main \(\) at \S*t.c:11\n11\s+int a = sum`, `12\s+int b = sum`,
				`#0 .*sum \(\) at \S*t.c:[4-6]\n#1 .*main \(\) at \S*t.c:12\n`,
				`SIGSEGV`, `#0 .*peek \(\) at \S*t.c:2\n#1 .*sum \(\) at \S*t.c:7\n#2 .*main \(\) at \S*t.c:12\n`)
		}
	})
}

func TestGDBFindsInlinedFunctionsByName(t *testing.T) {
	t.Parallel()
	testenv.Runs(t, "")
	expect(t, build(t, clang(t, "grid.cpp", "-O2"), ingot.Options{}).debug("break geo::Grid::at\ncontinue\nbt"),
		`#0 .*geo::Grid::at .*grid.cpp:4\n#1 .*geo::twice<unsigned int> .*grid.cpp:6\n#2 .*main .*grid.cpp:9\n`)
}

var calleeSaved = map[string]string{
	"linux/amd64": "rbx r12 r13 r14 r15",
	"linux/arm64": "x19 x20 x21 x22 x23 x24 x25 x26 x27",
}

func TestUnwindingFromEveryInstruction(t *testing.T) {
	stepThrough(t, "testdata/frames.wat", []string{"early_return", "stack_arguments", "crowded_leaf", "enterKernel", "saving_leaf", "trap7"},
		`^wasm trap: integer divide by zero\s+in saving_leaf\s+at offset \w+\s+in _start\s+at offset \w+\n$`)
}

func TestUnwindingDuringTailCallsAndThrows(t *testing.T) {
	stepThrough(t, "testdata/leaving.wat", []string{"frameless", "growing", "keeping", "shrinking", "thrower", "Throw", "catcher"},
		`^wasm trap: unreachable\s+in _start\s+at offset \w+\n$`)
}

// stepThrough runs a module, which must visit some functions and then trap. At each
// instruction, gdb must work out the same registers for the runtime's call of the guest.
func stepThrough(t *testing.T, path string, visited []string, report string) {
	t.Parallel()
	module, err := os.ReadFile(path)
	check(t, err)
	testenv.EachTarget(t, func(t *testing.T, target string) {
		p := build(t, module, ingot.Options{Target: target, Debug: ingot.Debug{Disable: []string{"inline"}}})
		script, shown := "break *'ingot.main'\ncontinue\n", "(long)$pc, (long)$sp"
		for i, reg := range strings.Fields(calleeSaved[target]) {
			script, shown = script+fmt.Sprintf("set $%s = %d\n", reg, 7001+i), shown+", $"+reg
		}
		out := p.debug(script + `while $pc != (long)&'runtime.trapped'
			up-silently 100
			down-silently 2
			echo outer:
			output {` + shown + `}
			echo \n
			stepi
		end`)
		expect(t, out, visited...)
		states := regexp.MustCompile(`outer:.*`).FindAllStringIndex(out, -1)
		first := out[states[0][0]:states[0][1]]
		expect(t, first, "7001, 7002")
		for _, state := range states {
			if got := out[state[0]:state[1]]; got != first {
				t.Fatalf("got %s, want %s, after:\n%s", got, first, out[max(state[0]-400, 0):state[0]])
			}
		}
		expect(t, p.trapReport(), report)
	})
}

func TestAddr2line(t *testing.T) {
	t.Parallel()
	module := clang(t, "t.c", "-O2")
	testenv.EachTarget(t, func(t *testing.T, target string) {
		p := build(t, module, ingot.Options{Target: target})
		_, fault, _ := strings.Cut(p.debug("continue\nprintf \"pc=%#lx\\n\", $pc"), "pc=")
		for _, name := range []string{"addr2line", "llvm-addr2line-19"} {
			expect(t, tool(t, name, "-fie", p.path, strings.Fields(fault)[0]), `^peek\n\S*testdata/t.c:2\nsum\n\S*testdata/t.c:7\n$`)
		}
		expect(t, tool(t, "llvm-dwarfdump-19", "--verify", p.path), "No errors")
	})
}

func TestPerfNamesFunctionsAndTheirCallers(t *testing.T) {
	t.Parallel()
	testenv.Runs(t, "")
	data := filepath.Join(t.TempDir(), "perf.data")
	record := []string{"record", "--no-buildid-cache", "-e", "cpu-clock:u", "-F", "1000", "-o", data}
	if out, err := exec.CommandContext(limited(t), testenv.Program(t, "perf"), append(record, "true")...).CombinedOutput(); err != nil {
		t.Skipf("this kernel does not let perf sample: %s", out)
	}
	p := build(t, []byte(`(module (memory 1)
		(func $_ZN3geo4spinEi (param i32)
			(loop (i32.store (i32.const 0) (local.get 0)) (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))))
		(func $driver (export "_start") (call $_ZN3geo4spinEi (i32.const 200000000)) (i32.store (i32.const 0) (i32.const 0))))`),
		ingot.Options{Debug: ingot.Debug{Disable: []string{"inline"}}})
	// The leaf has no frame pointer, so only the unwind tables lead to its caller.
	tool(t, "perf", append(record, "--call-graph", "dwarf,512", p.path)...)
	expect(t, tool(t, "perf", "report", "-i", data, "--stdio", "--no-children", "--no-inline"), `\[\.\] geo::spin`, `geo::spin\s+driver`)
}

func TestGDBUnwindsFromAnObjectIntoC(t *testing.T) {
	t.Parallel()
	testenv.Runs(t, "")
	object, err := ingot.CompileObject(t.Context(), library(t), ingot.ObjectOptions{Prefix: "lib"})
	check(t, err)
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "lib.o"), object.File, 0o666))
	check(t, os.WriteFile(filepath.Join(dir, "lib.h"), object.Header, 0o666))
	host := program{t: t, path: filepath.Join(dir, "host")}
	tool(t, "gcc", "-g", "-I", dir, "host.c", filepath.Join(dir, "lib.o"), "-o", host.path)
	expect(t, host.debug("break t.c:2\ncontinue\nbt"), `#0 .*peek \(\) at \S*t.c:2\n#1 .*sum \(\) at \S*t.c:7\n`, `main \(\) at host.c:6`)
}
