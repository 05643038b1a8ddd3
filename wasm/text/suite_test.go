package text_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// The suites in the wazero module come both as scripts and as another tool's
// translation of them, which these tests hold our parser against.

type referenceCommand struct {
	Type, Filename, Text, As, Name string
	ModuleType                     string `json:"module_type"`
	Action                         struct {
		Type, Module, Field string
		Args                []referenceValue
	}
	Expected []referenceValue
}

type referenceValue struct {
	Type     string
	LaneType string `json:"lane_type"`
	Value    any
}

// readReference reads a file of that translation, corrected in the two places
// where it departs from its script.
func readReference(t *testing.T, path string) []byte {
	content := string(readFile(t, path))
	switch filepath.Base(path) {
	case "simd_lane.json":
		// ±0x1.fffffffffffffp-1023 lies halfway between two numbers, and must round
		// to the even one.
		toEven := strings.NewReplacer("4503599627370495", "4503599627370496", "9227875636482146303", "9227875636482146304")
		content = regexp.MustCompile(`"line": (164|165|265|266|281|282),.*`).ReplaceAllStringFunc(content, toEven.Replace)
	case "select.2.wasm":
		// "select (result)" lost its empty list of types.
		content = strings.Replace(content, "\x09\x01\x07\x00\x01\x01\x41\x01\x1b", "\x0a\x01\x08\x00\x01\x01\x41\x01\x1c\x00", 1)
	}
	return []byte(content)
}

func TestSuiteV2(t *testing.T) { checkSuite(t, testenv.SpecSuiteV2(t), wasm.V2) }

func TestSuiteExtendedConst(t *testing.T) {
	checkSuite(t, testenv.SpecSuite(t, "extended-const"), wasm.Supported)
}

func checkSuite(t *testing.T, dir string, features wasm.Features) {
	for _, path := range scriptsIn(t, dir) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			var reference struct{ Commands []referenceCommand }
			if err := json.Unmarshal(readReference(t, strings.TrimSuffix(path, "wast")+"json"), &reference); err != nil {
				t.Fatal(err)
			}
			commands := parseScriptFile(t, path).Commands
			if len(commands) != len(reference.Commands) {
				t.Fatalf("%d commands, want %d", len(commands), len(reference.Commands))
			}
			for i, c := range commands {
				want := reference.Commands[i]
				checkCommand(t, c, want)
				if c.Module != nil {
					checkModule(t, c, want, dir, features)
				}
			}
		})
	}
}

func checkCommand(t *testing.T, c text.Command, want referenceCommand) {
	if c.Kind.String() != want.Type || c.Message != want.Text || c.As != want.As {
		t.Errorf("line %d: got %+v, want %+v", c.Line, c, want)
	}
	if c.Action == nil {
		return
	}
	if a := c.Action; a.Name != want.Action.Field || a.Get != (want.Action.Type == "get") || a.ModuleID != strings.TrimPrefix(want.Action.Module, "$") {
		t.Errorf("line %d: action %+v, want %+v", c.Line, a, want.Action)
	}
	checkValues(t, c.Line, c.Action.Args, want.Action.Args)
	if c.Kind == text.AssertReturn {
		checkValues(t, c.Line, c.Results, want.Expected)
	}
}

func checkValues(t *testing.T, line int, got []text.Value, want []referenceValue) {
	if len(got) != len(want) {
		t.Fatalf("line %d: %d values, want %d", line, len(got), len(want))
	}
	for i, w := range want {
		expected := text.Value{Type: got[i].Type}
		lanes, isVector := w.Value.([]any)
		if isVector {
			expected.Shape = text.Shape{Bits: 128 / len(lanes), Float: w.LaneType[0] == 'f'}
		} else {
			lanes = []any{w.Value}
		}
		for lane, word := range lanes {
			switch word {
			case "null":
				expected.Null = true
			case "nan:canonical":
				expected.NaN[lane] = text.CanonicalNaN
			case "nan:arithmetic":
				expected.NaN[lane] = text.ArithmeticNaN
			default:
				bits, err := strconv.ParseUint(word.(string), 10, 64)
				if err != nil {
					t.Fatal(err)
				}
				if first := lane * expected.Shape.Bits; first < 64 {
					expected.Lo |= bits << first
				} else {
					expected.Hi |= bits << (first - 64)
				}
			}
		}
		if !reflect.DeepEqual(got[i], expected) || got[i].Type.String() != w.Type {
			t.Errorf("line %d: value %d is %v, want %v", line, i, got[i], w)
		}
	}
}

func checkModule(t *testing.T, c text.Command, want referenceCommand, dir string, features wasm.Features) {
	m, err := c.Module.Load(features)
	checkVerdict(t, c, err)
	if want.ModuleType == "text" || !strings.HasSuffix(want.Filename, ".wasm") {
		return
	}
	reference, err := wasm.Load(readReference(t, filepath.Join(dir, want.Filename)), features)
	checkVerdict(t, c, err)
	if m == nil || reference == nil {
		return
	}
	if got, want := canonical(m), canonical(reference); got != want {
		t.Errorf("line %d: parsed as\n%s\nwant\n%s", c.Line, got, want)
	}
	checkFormat(t, m)
}

func checkVerdict(t *testing.T, c text.Command, err error) {
	want := map[text.CommandKind]wasm.ErrorKind{text.AssertMalformed: wasm.Malformed, text.AssertInvalid: wasm.Invalid}[c.Kind]
	fault := new(wasm.Error)
	if err != nil && !errors.As(err, &fault) || fault.Kind != want {
		t.Errorf("line %d: %s %q: got kind %d: %v", c.Line, c.Kind, c.Message, fault.Kind, err)
	}
	// Which of several faults makes a module malformed depends on how it is read,
	// but an invalid one must be refused for the reason given.
	if want == wasm.Invalid && !strings.Contains(fault.Message, c.Message) {
		t.Errorf("line %d: got %v, want %q", c.Line, err, c.Message)
	}
}

// canonical prints a module without the choices that are a translator's to make.
func canonical(original *wasm.Module) string {
	m, _ := wasm.Decode(wasm.Encode(original), wasm.Supported)
	m.Name = ""
	for i := range m.Funcs {
		f := &m.Funcs[i]
		f.Name, f.Body = "", canonicalExpr(m, f.Body)
	}
	for i := range m.Elems {
		e := &m.Elems[i]
		for _, function := range e.Funcs {
			e.Exprs = append(e.Exprs, wasm.NewExpr(wasm.Instr{Op: wasm.OpRefFunc, Index: function}))
		}
		e.Type, e.Funcs = wasm.RefType(e.Type.Heap(), true), nil
	}
	return text.Format(m)
}

// canonicalExpr drops empty else arms and gives block types their shortest form.
func canonicalExpr(m *wasm.Module, x wasm.Expr) (out wasm.Expr) {
	var in wasm.Instr
	previous := wasm.OpInvalid
	for r := wasm.NewReader(x); r.Next(&in); previous = in.Op {
		if in.Op == wasm.OpEnd && previous == wasm.OpElse {
			out.Code = out.Code[:len(out.Code)-1]
		}
		if t := m.BlockType(&in); in.Block.HasIndex && len(t.Params) == 0 && len(t.Results) <= 1 {
			in.Block = wasm.BlockType{}
			for _, result := range t.Results {
				in.Block.Result = result
			}
		}
		out.Code = wasm.AppendInstr(out.Code, &in)
	}
	return out
}

// checkFormat checks that a valid module's text reads back as the same module.
func checkFormat(t *testing.T, m *wasm.Module) {
	t.Helper()
	printed := text.Format(m)
	again, err := text.Load("printed", []byte(printed), wasm.Supported)
	if err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	if !bytes.Equal(shortestEncoding(again), shortestEncoding(m)) {
		t.Fatalf("this text\n%s\nreads back as\n%s", printed, text.Format(again))
	}
}

// shortestEncoding encodes what a module means, without names or padding.
func shortestEncoding(original *wasm.Module) []byte {
	m, _ := wasm.Decode(wasm.Encode(original), wasm.Supported)
	m.Customs = nil
	shorten := func(x *wasm.Expr) { *x = canonicalExpr(m, *x) }
	for i := range m.Funcs {
		f := &m.Funcs[i]
		var merged []wasm.LocalRun
		for _, run := range f.Locals {
			if n := len(merged); n > 0 && merged[n-1].Type == run.Type {
				merged[n-1].Count += run.Count
			} else if run.Count > 0 {
				merged = append(merged, run)
			}
		}
		f.Name, f.Hints, f.Locals = "", nil, merged
		shorten(&f.Body)
	}
	for i := range m.Globals {
		shorten(&m.Globals[i].Init)
	}
	for i := range m.Tables {
		shorten(&m.Tables[i].Init)
	}
	for i := range m.Datas {
		shorten(&m.Datas[i].Offset)
	}
	for i := range m.Elems {
		shorten(&m.Elems[i].Offset)
		for j := range m.Elems[i].Exprs {
			shorten(&m.Elems[i].Exprs[j])
		}
	}
	return wasm.Encode(m)
}

// suiteV3 lists the scripts of WebAssembly 3.0 and of the proposals beyond it.
func suiteV3(t *testing.T) (paths []string) {
	for _, dir := range []string{"spec", "spec/legacy", "spec/custom", "spec/proposals/wide-arithmetic", "cases"} {
		paths = append(paths, scriptsIn(t, testenv.Shared(t, dir))...)
	}
	return append(paths, testenv.Shared(t, "spec/proposals/threads/atomic.wast"))
}

func TestSuiteV3(t *testing.T) {
	for _, path := range suiteV3(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for _, c := range parseScriptFile(t, path).Commands {
				if c.Kind == text.Unsupported {
					t.Errorf("line %d: %v", c.Line, c.Err)
				}
				if c.Module == nil {
					continue
				}
				// What follows a colon is the reference interpreter's own wording.
				if before, after, found := strings.Cut(c.Message, ": "); found && before[0] == '@' {
					c.Message = after
				} else {
					c.Message = before
				}
				m, err := c.Module.Load(wasm.Supported)
				if checkVerdict(t, c, err); m != nil {
					checkFormat(t, m)
					checkUses(t, c.Line, m)
				}
			}
		})
	}
}

// checkUses checks that the features a module is said to use are enough to load
// it, and that it is refused by name without any one of them.
func checkUses(t *testing.T, line int, original *wasm.Module) {
	binary := wasm.Encode(original)
	m, err := wasm.Load(binary, original.Uses())
	if err != nil {
		t.Fatalf("line %d: with %s: %v", line, original.Uses(), err)
	}
	if !bytes.Equal(wasm.Encode(m), binary) {
		t.Errorf("line %d: the binary does not read back as itself", line)
	}
	for feature := wasm.Features(1); feature <= m.Uses(); feature <<= 1 {
		if !m.Uses().Has(feature) {
			continue
		}
		_, err := wasm.Load(binary, wasm.Supported&^feature)
		if fault, ok := errors.AsType[*wasm.Error](err); !ok || fault.Feature != feature {
			t.Errorf("line %d: without %s: got %v", line, feature, err)
		}
	}
}

// Under the rules of 2.0, each valid module of a later script must load or be
// refused by the name of a feature. None that is faulty may load.
func TestLaterFeaturesAreNamed(t *testing.T) {
	for _, path := range append(suiteV3(t), scriptsIn(t, testenv.Shared(t, "spec/proposals/threads"))...) {
		for _, c := range parseScriptFile(t, path).Commands {
			if c.Module == nil {
				continue
			}
			_, err := c.Module.Load(wasm.V2)
			fault := new(wasm.Error)
			switch faulty := c.Kind == text.AssertMalformed || c.Kind == text.AssertInvalid; {
			case faulty && err == nil && c.Message == "multiple tables":
				// The threads proposal forked before reference types allowed them.
			case faulty && err == nil:
				t.Errorf("%s:%d: loaded, want %q", path, c.Line, c.Message)
			case !faulty && err != nil && (!errors.As(err, &fault) || fault.Feature == 0):
				t.Errorf("%s:%d: no feature is named: %v", path, c.Line, err)
			}
		}
	}
}

func scriptsIn(t *testing.T, dir string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, "*.wast"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scripts in %s (%v)", dir, err)
	}
	return paths
}

func parseScriptFile(t *testing.T, path string) *text.Script {
	script, err := text.ParseScript(filepath.Base(path), readFile(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func readFile(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
