package fromwasm

import (
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/golden"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// TestGolden translates each file's module with its options, and checks the text
// of the functions that it lists. The scripts in spec-tests run such shapes.
func TestGolden(t *testing.T) {
	golden.Run(t, "testdata/*.txtar", func(t *testing.T, c *golden.Case) {
		u := NewUnit(load(t, c.Section("module")), options(strings.Join(c.Setting("options"), " ")))
		texts, labels := translateAll(t, u), c.Setting("functions")
		if len(labels) == 0 {
			t.Error("no functions are listed")
		}
		for _, label := range labels {
			c.Check(label, texts[label])
		}
	})
}

func load(t testing.TB, source string) *wasm.Module {
	t.Helper()
	m, err := text.Load("", []byte(source), wasm.Supported)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// options reads words from: closed, command, inline.
func options(words string) Options {
	has := func(word string) bool { return slices.Contains(strings.Fields(words), word) }
	o := Options{Closed: has("closed") || has("command"), Command: has("command"), Inline: has("inline")}
	if o.Closed {
		o.Host, o.HostContext = func(imp wasm.Import) string { return "host." + imp.Name }, "context"
	}
	return o
}

// translateAll returns the verified text of each function, by label.
func translateAll(t testing.TB, u *Unit) map[string]string {
	t.Helper()
	texts := map[string]string{}
	eachFunction(t, u, func(fn Function, f *ssa.Func) { texts[fn.Label] = f.Canonical() })
	return texts
}

func eachFunction(t testing.TB, u *Unit, visit func(Function, *ssa.Func)) {
	t.Helper()
	var translator Translator
	var f ssa.Func
	for _, fn := range u.Funcs() {
		translator.Translate(u, fn, &f)
		if err := f.Verify(); err != nil {
			t.Fatalf("%s: %v\n%s", fn.Label, err, &f)
		}
		visit(fn, &f)
	}
}
