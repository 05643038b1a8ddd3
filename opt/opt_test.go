package opt

import (
	"flag"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/ingot-wasm/ingot/internal/golden"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/ssa/ssatest"
)

var seeds = flag.Uint64("seeds", 3000, "how many random functions each test tries")

// testOps adds stand-ins for machine ops to the generic ones.
var testOps = ssa.NewOpTable([]ssa.OpInfo{
	{Name: "materialise", Cheap: true},
	{Name: "compute"},
})

// passNames lists every method of Optimizer, so that no pass goes untested.
func passNames() []string {
	var names []string
	for method := range reflect.TypeFor[*Optimizer]().Methods() {
		names = append(names, method.Name)
	}
	return names
}

func runPass(t testing.TB, o *Optimizer, name string, f *ssa.Func) {
	t.Helper()
	method := reflect.ValueOf(o).MethodByName(name)
	if !method.IsValid() {
		t.Fatalf("found pass %q, want one of %v", name, passNames())
	}
	method.Interface().(func(*ssa.Func))(f)
}

// checkPasses runs passes on f, and after each verifies it and executes it again.
func checkPasses(t *testing.T, o *Optimizer, f *ssa.Func, names []string, runs int) {
	t.Helper()
	if err := f.Verify(); err != nil {
		t.Fatalf("input: %v\n%s", err, f)
	}
	r := rand.New(rand.NewPCG(1, 1))
	inputs, traces := make([][]uint64, runs), make([]string, runs)
	for i := range inputs {
		var err error
		inputs[i] = ssatest.Arguments(r, f)
		if traces[i], err = ssatest.Run(f, inputs[i]...); err != nil {
			t.Fatalf("input, given %#x: %v\n%s", inputs[i], err, f)
		}
	}
	for _, name := range names {
		runPass(t, o, name, f)
		if err := f.Verify(); err != nil {
			t.Fatalf("after %s of %v: %v\n%s", name, names, err, f)
		}
		for i, args := range inputs {
			if trace, err := ssatest.Run(f, args...); err != nil || trace != traces[i] {
				t.Fatalf("after %s of %v, given %#x: got (error %v)\n%swant\n%sfrom\n%s", name, names, args, err, trace, traces[i], f)
			}
		}
	}
}

func TestGolden(t *testing.T) {
	golden.Run(t, "testdata/*.txtar", func(t *testing.T, c *golden.Case) {
		f, err := ssa.Parse(c.Section("in"), testOps)
		if err != nil {
			t.Fatal(err)
		}
		var o Optimizer
		for class, word := range c.Setting("registers") {
			if o.Registers[class], err = strconv.Atoi(word); err != nil {
				t.Fatal(err)
			}
		}
		checkPasses(t, &o, f, c.Setting("passes"), 200)
		c.Check("want", f.Canonical())
	})
}

func randomPasses(seed uint64) []string {
	r, all := rand.New(rand.NewPCG(seed, 2)), passNames()
	names := make([]string, 10)
	for i := range names {
		names[i] = all[r.IntN(len(all))]
	}
	names[r.IntN(4)] = "Simplify"
	return names
}

// materialiseFloats imitates selection, with an instruction before each use of
// a floating-point constant.
func materialiseFloats(f *ssa.Func) {
	f.Ops = testOps
	for _, b := range f.Order() {
		insts := slices.Clone(f.Block(b).Insts)
		f.Block(b).Insts = nil
		for _, v := range insts {
			for i, arg := range f.At(v).Args {
				if def := f.At(arg); def.IsConst() && def.Type.IsFloat() {
					f.At(v).Args[i] = f.New(ssa.FirstMachineOp, def.Type, f.Const(def.Type, def.Aux&1))
					f.Append(b, f.At(v).Args[i])
				}
			}
			f.Append(b, v)
		}
	}
}

func TestRandomFunctionsKeepTheirBehaviour(t *testing.T) {
	var o Optimizer
	var f ssa.Func
	for seed := range *seeds {
		ok := t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			ssatest.Generate(&f, seed)
			if seed%4 == 0 {
				materialiseFloats(&f)
			}
			checkPasses(t, &o, &f, randomPasses(seed), 4)
		})
		if !ok {
			return
		}
	}
}

// Workers take functions in any order, so nothing may carry over between them.
func TestReusedStorageDoesNotShow(t *testing.T) {
	var reused Optimizer
	var f ssa.Func
	for seed := range *seeds / 10 {
		var fresh ssa.Func
		ssatest.Generate(&f, seed)
		ssatest.Generate(&fresh, seed)
		for _, name := range randomPasses(seed) {
			runPass(t, &reused, name, &f)
			runPass(t, new(Optimizer), name, &fresh)
		}
		if got, want := f.String(), fresh.String(); got != want {
			t.Fatalf("seed %d: got\n%swant\n%s", seed, got, want)
		}
	}
}
