package fromgo

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/ssa"
	subset "github.com/ingot-wasm/ingot/ssa/fromgo/testdata/subset"
)

func loadSource(source string) (*Program, error) {
	return Load(Package{Path: "runtime", Files: []File{{Name: "x.go", Source: []byte(source)}}})
}

func TestTranslationAgreesWithGo(t *testing.T) {
	source, err := os.ReadFile("testdata/subset/subset.go")
	if err != nil {
		t.Fatal(err)
	}
	program, err := loadSource(string(source))
	if err != nil {
		t.Fatal(err)
	}
	inputs := []uint64{0, 1, 2, 3, 4, 7, 8, 9, 31, 32, 64, 0x80, 0xff, 0x8000, 1 << 31, 1<<32 - 1, 1 << 32, 0x123456789abcdef, 1 << 63, 1<<64 - 1}
	for name, native := range map[string]func(a, b uint64) uint64{
		"Narrow": subset.Narrow, "Shifts": subset.Shifts, "SignedShiftCount": subset.SignedShiftCount,
		"DivideUnsigned": subset.DivideUnsigned, "DivideSigned": subset.DivideSigned, "DivideNarrow": subset.DivideNarrow,
		"Compare": subset.Compare, "ShortCircuit": subset.ShortCircuit, "Loops": subset.Loops, "Switch": subset.Switch,
		"Structs": subset.Structs, "ZeroedEachTime": subset.ZeroedEachTime, "Methods": subset.Methods, "Tuples": subset.Tuples,
		"Index": subset.Index, "Slices": subset.Slices, "Strings": subset.Strings, "Unsafe": subset.Unsafe, "Recursive": subset.Recursive,
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(program)
			for _, a := range inputs {
				for _, b := range inputs {
					want := outcome(func() uint64 { return native(a, b) }, func(err error) bool { return errors.As(err, new(runtime.Error)) })
					got := outcome(func() uint64 { return m.call("runtime."+name, []uint64{a, b})[0] }, func(err error) bool { return errors.Is(err, errOutOfRange) })
					if got != want {
						t.Fatalf("(%#x, %#x) gives %s, want %s", a, b, got, want)
					}
				}
			}
		})
	}
}

// outcome describes a result, or a panic of the kind that a failed check causes.
func outcome(f func() uint64, failedCheck func(error) bool) (text string) {
	defer func() {
		if r := recover(); r != nil {
			if err, ok := r.(error); !ok || !failedCheck(err) {
				panic(r)
			}
			text = "a failed check"
		}
	}()
	return fmt.Sprintf("%#x", f())
}

func translate(source string) (*ssa.Func, error) {
	program, err := loadSource("package runtime\n" + source)
	if err != nil {
		return nil, err
	}
	f := new(ssa.Func)
	f.Reset("runtime.F")
	return f, program.Translate("runtime.F", f)
}

func TestOutsideTheSubset(t *testing.T) {
	for source, want := range map[string]string{
		`import "fmt"; func F() { fmt.Println() }`: "package fmt",
		`func init() {}`:                                           "an init function",
		`var v = 1; func F() int { return v }`:                     "an initial value for v",
		`func F(x float64) {}`:                                     "type float64",
		`func F(x int) int { return int(float32(x)) }`:             "type float32",
		`func F(m map[int]int) {}`:                                 "type map[int]int",
		`func F(x any) {}`:                                         "type any",
		`func F(c chan int) {}`:                                    "type chan int",
		`func F(a [2]int) {}`:                                      "passing [2]int by value",
		`func F(a ...int) {}`:                                      "a variadic function",
		`func F[T any]() {}`:                                       "generic",
		`func g[T any](T) {}; func F() { g(1) }`:                   "generic",
		`func F() { _ = F }`:                                       "a function as a value",
		`func F() { func() {}() }`:                                 "or a value",
		`func F() { defer F() }`:                                   "this kind of statement",
		`func F() { return; go F() }`:                              "this kind of statement",
		`func F() { l: for { goto l } }`:                           "goto",
		`func F() { switch { case true: fallthrough; default: } }`: "fallthrough",
		`func F() *int { return new(int) }`:                        "new",
		`func F(s []int) int { return cap(s) }`:                    "cap",
		`func F(s []int) []int { return s[:1:1] }`:                 "capacity",
		`func F() []int { return []int{1} }`:                       "a literal of type []int",
		`func F() { panic(1) }`:                                    "panic",
		`func F(s string) string { return s + s }`:                 "+ on string",
		`func F(s string) bool { return s < "a" }`:                 "< on string",
		`func F(s string) []byte { return []byte(s) }`:             "converting string to []byte",
		`func F(s string) { for range s {} }`:                      "ranging over a string",
		`func F(a, b *[2]int) bool { return *a == *b }`:            "== on [2]int",
		`func F(a, b *[2]int) { *a, *b = *b, *a }`:                 "tuple assignment",
	} {
		_, err := translate(source)
		if err == nil || !strings.HasPrefix(err.Error(), "x.go:2:") || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "is outside the subset") {
			t.Errorf("%s: got %v, want a position and %q", source, err, want)
		}
	}
}

func TestOnlyNeededBodiesAreChecked(t *testing.T) {
	if _, err := translate("func F() {}\nfunc unreached() { undefined() }"); err != nil {
		t.Error(err)
	}
	if _, err := translate("func F() { undefined() }"); err == nil || !strings.Contains(err.Error(), "x.go:2:12: undefined") {
		t.Errorf("got %v, want the type error", err)
	}
}

func TestSymbolsThatAFunctionUses(t *testing.T) {
	f, err := translate(`
//ingot:extern other.name
func renamed() int { return int(float64(v)) }

//ingot:extern other.variable
var v int

//ingot:address
func addressOf(any) uintptr { return 0 }

type T int

func (*T) method()       {}
func inlined(x int) int  { return x + v }
func called(x int) int   { return x + renamed() }
func callback()          {}

func F(t *T) uintptr {
	t.method()
	return uintptr(inlined(called(renamed()))) + addressOf(callback)
}`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for v := range ssa.Value(f.NumValues()) {
		if name, ok := f.Symbol(v); ok {
			got = append(got, name)
		}
	}
	if want := []string{"runtime.T.method", "other.name", "runtime.called", "other.variable", "runtime.callback"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
