package elf

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/internal/testenv"
)

func TestRelocatableLinksWithC(t *testing.T) {
	needLinuxAMD64(t)
	gcc := testenv.Program(t, "gcc")
	o := sum()
	// "start" is not position-independent. In its place goes a call to an import.
	o.Symbols[1] = &obj.Symbol{Name: "forward", Section: obj.Text, Align: 16,
		Bytes:  []byte{0xe9, 0, 0, 0, 0}, // jmp twice
		Relocs: []obj.Reloc{{Target: "twice", Addend: -4, Offset: 1, Kind: obj.Rel32}}}
	object, err := Relocatable(o, []string{"sum", "forward"})
	if err != nil {
		t.Fatal(err)
	}
	const host = `int sum(void), forward(int);
int twice(int n) { return 2 * n; }
int main(void) { return forward(sum()); }
`
	dir := t.TempDir()
	for name, data := range map[string][]byte{"sum.o": object, "main.c": []byte(host)} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), gcc, "-Wl,--fatal-warnings", "-pie", "main.c", "sum.o", "-o", "main")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("gcc: %v\n%s", err, out)
	}
	wantExit(t, filepath.Join(dir, "main"), 84)
}

func TestUndefinedExport(t *testing.T) {
	const want = `the export "absent" is not defined`
	if _, err := Relocatable(sum(), []string{"absent"}); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
