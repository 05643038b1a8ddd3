package main

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/launch"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/spec-tests/generate"
)

// The compiler must write the same bytes whichever processor it runs on.
func TestOutputDoesNotDependOnTheHost(t *testing.T) {
	hosts, dir := []string{"linux/amd64", "linux/arm64"}, t.TempDir()
	compilerOn := func(host string) string { return filepath.Join(dir, filepath.Base(host)) }
	for _, host := range hosts {
		testenv.Runs(t, host)
		build := exec.CommandContext(t.Context(), "go", "build", "-C", testenv.Root(t), "-o", compilerOn(host), "./cmd/ingot")
		build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+filepath.Base(host))
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("building for %s: %v\n%s", host, err, out)
		}
	}
	for _, name := range fusingFunctions(t, compilerOn("linux/arm64")) {
		t.Errorf("%s fuses a product with a sum on arm64, and so rounds differently: convert the product explicitly", name)
	}
	for i, source := range []string{foldedFloats(), generate.Program(1, generate.Options{SIMD: true, Command: true})} {
		module := filepath.Join(dir, fmt.Sprintf("%d.wat", i))
		if err := os.WriteFile(module, []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		for _, target := range hosts {
			var outputs [2][]byte
			for h, host := range hosts {
				outputs[h] = buildOn(t, host, compilerOn(host), target, module)
			}
			if !bytes.Equal(outputs[0], outputs[1]) {
				t.Errorf("module %d for %s depends on the host", i, target)
			}
		}
	}
}

func buildOn(t *testing.T, host, compiler, target, module string) []byte {
	path := filepath.Join(t.TempDir(), "out")
	cmd, err := launch.Command(t.Context(), host, compiler, []string{"ingot", "build", "--target", target, module, "-o", path})
	if err != nil {
		t.Fatal(err)
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("on %s: %v\n%s", host, err, out)
	}
	output, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// fusingFunctions lists our functions that hold an fmadd or one of its kin. Block
// frequencies are floats, and their last bit can decide a layout.
func fusingFunctions(t *testing.T, path string) (names []string) {
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // it was only read
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	text := file.Section(".text")
	code, err := text.Data()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) != elf.STT_FUNC || !strings.HasPrefix(s.Name, "github.com/ingot-wasm/ingot") || strings.Contains(s.Name, "/spec-tests/") {
			continue
		}
		for at := s.Value - text.Addr; at < s.Value-text.Addr+s.Size; at += 4 {
			if binary.LittleEndian.Uint32(code[at:])>>24 == 0x1f {
				names = append(names, s.Name)
				break
			}
		}
	}
	return names
}

// foldedFloats returns a command that stores the result of each float operation on
// constants for which processors disagree: NaNs, and conversions that do not fit.
func foldedFloats() string {
	values := strings.Fields("0 -0 -1 inf -inf nan -nan nan:0x1234 3e9 -3e9 1e19 1e30 1e-40")
	var code strings.Builder
	count := 0
	store := func(typ, format string, args ...any) {
		fmt.Fprintf(&code, "(%s.store (i32.const %d) (%s))\n", typ, 8*count, fmt.Sprintf(format, args...))
		count++
	}
	for typ, conversion := range map[string]string{"f32": "f64.promote", "f64": "f32.demote"} {
		for _, x := range values {
			operand := fmt.Sprintf("(%s.const %s)", typ, x)
			store(conversion[:3], "%s_%s %s", conversion, typ, operand)
			for op := range strings.FieldsSeq("sqrt ceil floor trunc nearest neg abs") {
				store(typ, "%s.%s %s", typ, op, operand)
			}
			for _, to := range []string{"i32", "i64"} {
				store(to, "%s.trunc_sat_%s_s %s", to, typ, operand)
				store(to, "%s.trunc_sat_%s_u %s", to, typ, operand)
			}
			for _, y := range values[:8] {
				for op := range strings.FieldsSeq("add sub mul div min max copysign") {
					store(typ, "%s.%s %s (%[1]s.const %[4]s)", typ, op, operand, y)
				}
			}
		}
	}
	return `(module (memory (export "memory") 1) (func (export "_start") ` + code.String() + "))"
}
