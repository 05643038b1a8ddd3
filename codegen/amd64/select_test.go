package amd64_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/codegen/amd64"
	"github.com/ingot-wasm/ingot/internal/golden"
	"github.com/ingot-wasm/ingot/opt"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
)

var baselines = map[string]abi.Baseline{"x86-64-v2": abi.BaselineAMD64V2, "x86-64-v3": abi.BaselineAMD64V3}

// eachExport translates the exported functions as an executable's are.
func eachExport(m *wasm.Module, visit func(*ssa.Func)) {
	unit := fromwasm.NewUnit(m, fromwasm.Options{Closed: true})
	var translator fromwasm.Translator
	var f ssa.Func
	for _, fn := range unit.Funcs() {
		if _, ok := m.Export(fn.Label); ok {
			translator.Translate(unit, fn, &f)
			f.Name = fn.Label
			visit(&f)
		}
	}
}

// TestGolden checks what is selected for each CPU that a file lists, and then
// executes the module.
func TestGolden(t *testing.T) {
	golden.Run(t, "testdata/*.txtar", func(t *testing.T, c *golden.Case) {
		m := load(t, c.Section("module"))
		if len(c.Setting("cpus")) == 0 {
			t.Error("no CPUs are listed")
		}
		for _, cpu := range c.Setting("cpus") {
			var got strings.Builder
			var o opt.Optimizer
			eachExport(m, func(f *ssa.Func) {
				o.Simplify(f)
				o.DeadCode(f)
				o.CleanGraph(f)
				amd64.NewTarget(baselines[cpu]).NewBackend().Select(f)
				got.WriteString(f.Canonical())
			})
			c.Check(cpu, got.String())
		}
		execute(t, m, compare.SeededCalls(m, 1, 20))
	})
}

// otherOps has the generic ops that no Wasm operator becomes by itself.
const otherOps = `func other(i64, i32) -> (i64) locals=16 {
entry:
  x i64 = param
  w i32 = param aux=1
  place i64 = slot
  pair i64 = call @"f", place heap=1 results=i64/i64
  second i64 = result pair aux=1
  signed i64 = mul_high_s x, second
  unsigned i64 = mul_high_u x, signed
  chosen i64 = select signed, unsigned, w
  switch w table=0/1 -> test, done
test:
  set_root w
  root i32 = get_root
  branch root -> fail, try
try:
  call @"f" heap=1
  catch -> skip, leave
leave:
  tail_call @"g", x heap=1
skip:
  jump -> done
fail:
  trap aux=1
done:
  merged i64 = phi entry:chosen, skip:x
  return merged
}`

func TestEveryGenericOpIsLowered(t *testing.T) {
	var module strings.Builder
	for op := wasm.OpInvalid + 1; op < wasm.NumOpcodes; op++ {
		info := op.Info()
		immediates, ok := map[wasm.Imm]string{
			wasm.ImmNone: "", wasm.ImmFence: "", wasm.ImmMemArg: "", wasm.ImmLane: "1", wasm.ImmMemArgLane: "1", wasm.ImmShuffle: strings.Repeat("7 20 ", 8),
		}[info.Imm]
		if !ok || info.Type == nil {
			continue
		}
		var operands strings.Builder
		for i := range info.Type.Params {
			fmt.Fprintf(&operands, "(local.get %d)", i)
		}
		types := func(list []wasm.ValType) string { return strings.Trim(fmt.Sprint(list), "[]") }
		fmt.Fprintf(&module, "(func $%s (export %[1]q) (param %s) (result %s) (%[1]s %[4]s %s))\n",
			info.Name, types(info.Type.Params), types(info.Type.Results), immediates, &operands)
	}
	m := load(t, "(module (memory 1)"+module.String()+")")

	staysGeneric := map[ssa.Op]bool{
		ssa.OpParam: true, ssa.OpResult: true, ssa.OpPhi: true, ssa.OpSlot: true,
		ssa.OpCall: true, ssa.OpJump: true, ssa.OpReturn: true, ssa.OpTrap: true,
		ssa.OpCatch: true, ssa.OpTailCall: true, ssa.OpGetRoot: true, ssa.OpSetRoot: true,
	}
	for cpu, baseline := range baselines {
		// References have become integers before selection.
		tried := map[ssa.Op]bool{ssa.OpRefAt: true, ssa.OpRefOffset: true}
		lower := func(f *ssa.Func) {
			eachOp(f, func(op ssa.Op) { tried[op] = true })
			amd64.NewTarget(baseline).NewBackend().Select(f)
			if err := f.Verify(); err != nil {
				t.Errorf("%s: %v\n%s", cpu, err, f)
			}
			eachOp(f, func(op ssa.Op) {
				if op < ssa.FirstMachineOp && !staysGeneric[op] {
					t.Errorf("%s: %s is left in\n%s", cpu, f.Info(op).Name, f)
				}
			})
		}
		eachExport(m, lower)
		f, err := ssa.Parse(otherOps, ssa.GenericOps)
		if err != nil {
			t.Fatal(err)
		}
		lower(f)
		for op, info := range ssa.GenericOps {
			if ssa.Op(op) > ssa.OpAddr && info.Name != "" && !tried[ssa.Op(op)] {
				t.Errorf("%s: no function has %s: add it to otherOps", cpu, info.Name)
			}
		}
	}
}

func eachOp(f *ssa.Func, visit func(ssa.Op)) {
	for _, b := range f.Order() {
		for _, list := range [][]ssa.Value{f.Block(b).Phis, f.Block(b).Insts} {
			for _, v := range list {
				visit(f.At(v).Op)
			}
		}
	}
}
