package clang

import (
	"testing"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/wasm"
)

// eachClangLevel runs a subtest for two of clang's levels, which shape code very differently.
func eachClangLevel(t *testing.T, test func(t *testing.T, level string)) {
	for _, level := range []string{"-O0", "-O2"} {
		t.Run("clang"+level, func(t *testing.T) { test(t, level) })
	}
}

func TestTailCalls(t *testing.T) {
	t.Parallel()
	// Unoptimised code is too slow for the greater depth under an emulator.
	depths := map[string]string{"-O0": "1000000", "-O2": "100000000"}
	eachClangLevel(t, func(t *testing.T, level string) {
		want := nativeOutput(t, "tailcalls.c", depths[level])
		module := readUsing(t, buildModule(t, "tailcalls.c", level, "-mtail-call"), wasm.TailCalls)
		eachBuild(t, module, ingot.Options{StackSize: 256 << 10}, func(t *testing.T, e executable) {
			e.run(t, depths[level]).prints(t, want)
		})
	})
}

func TestExceptions(t *testing.T) {
	t.Parallel()
	want := nativeOutput(t, "exceptions.cpp")
	check := func(t *testing.T, e executable) {
		e.run(t).prints(t, want)
		e.run(t, "uncaught").traps(t, "uncaught exception")
	}
	eachClangLevel(t, func(t *testing.T, level string) {
		legacy := buildModule(t, "exceptions.cpp", level, "-fwasm-exceptions", "cxxabi.cpp")
		t.Run("legacy", func(t *testing.T) {
			eachBuild(t, readUsing(t, legacy, wasm.LegacyExceptions), ingot.Options{}, check)
		})
		t.Run("try_table", func(t *testing.T) {
			// Collecting at every throw moves the exceptions that handlers still hold.
			eachBuild(t, withTryTables(t, legacy), ingot.Options{GCStress: true}, check)
		})
	})
}

// withTryTables translates a module's legacy exception handling into the standard form.
func withTryTables(t *testing.T, legacy string) []byte {
	t.Helper()
	translated := tool(t, "wasm-opt", "--translate-to-exnref", "--enable-exception-handling", "--enable-reference-types", "--enable-multivalue", legacy)
	module := readUsing(t, translated, wasm.Exceptions)
	if _, err := wasm.Load(module, wasm.Supported&^wasm.LegacyExceptions); err != nil {
		t.Fatalf("the translation is incomplete: %v", err)
	}
	return module
}

func TestLongjmp(t *testing.T) {
	t.Parallel()
	want := nativeOutput(t, "longjmp.c")
	eachClangLevel(t, func(t *testing.T, level string) {
		path := buildModule(t, "longjmp.c", level, "-mexception-handling", "-mllvm", "-wasm-enable-sjlj", "sjlj.c")
		eachBuild(t, readUsing(t, path, wasm.LegacyExceptions), ingot.Options{}, func(t *testing.T, e executable) {
			e.run(t).prints(t, want)
		})
	})
}

func TestMemory64(t *testing.T) {
	t.Parallel()
	want := nativeOutput(t, "memory64.c")
	eachClangLevel(t, func(t *testing.T, level string) {
		path := buildModule(t, "memory64.c", level, "--target=wasm64", "-nostdlib", "-mbulk-memory")
		eachBuild(t, readUsing(t, path, wasm.Memory64), ingot.Options{}, func(t *testing.T, e executable) {
			e.run(t).prints(t, want)
			e.run(t, "overrun").traps(t, "out of bounds memory access", "in overrun")
		})
	})
}

func TestRelaxedSIMD(t *testing.T) {
	t.Parallel()
	want := nativeOutput(t, "relaxed.c")
	eachClangLevel(t, func(t *testing.T, level string) {
		path := buildModule(t, "relaxed.c", level, "-msimd128", "-mrelaxed-simd")
		eachBuild(t, readUsing(t, path, wasm.RelaxedSIMD), ingot.Options{}, func(t *testing.T, e executable) {
			e.run(t).prints(t, want)
		})
	})
}
