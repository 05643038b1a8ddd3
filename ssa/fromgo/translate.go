package fromgo

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// The functions that translated code calls.
const (
	moveSymbol         = "runtime.Move"
	fillSymbol         = "runtime.Fill"
	equalStringsSymbol = "runtime.equalStrings"
	outOfRangeSymbol   = "runtime.outOfRange"
)

// translator holds the state of one call of Translate.
type translator struct {
	ssa.Builder
	*body      // of the function, or of one being inlined into it
	program    *Program
	locals     map[types.Object]place
	enclosing  []breakable
	outOfRange ssa.Block // where failed checks go, once there is one
}

// rejection carries an error from deep in an expression out to Translate.
type rejection struct{ err error }

func (t *translator) outside(at positioned, what string) {
	panic(rejection{t.program.outside(at, what)})
}

// Translate fills f, which was just Reset, with the function of that symbol.
func (p *Program) Translate(symbol string, f *ssa.Func) (err error) {
	fn := p.funcs[symbol]
	if fn == nil {
		return fmt.Errorf("no function is named %s", symbol)
	}
	p.checking.Lock()
	defer p.checking.Unlock()
	b, err := p.check(fn)
	if err != nil {
		return err
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case rejection:
			err = r.err
		default:
			panic(r)
		}
	}()
	t := &translator{body: b, program: p, locals: map[types.Object]place{}}
	t.function(fn.decl, f)
	return nil
}

func (t *translator) function(decl *ast.FuncDecl, f *ssa.Func) {
	if t.signature.Variadic() {
		t.outside(decl, "a variadic function")
	}
	params := t.Start(f, t.passed(decl, t.signature.Params()), t.passed(decl, t.signature.Results()))
	t.bind(append(value(nil), params...))
	t.statements(decl.Body.List)
	if t.Current() != 0 {
		if len(f.Results) == 0 {
			t.Return()
		} else {
			t.Trap(uint32(abi.TrapUnreachable)) // the type checker found that nothing gets here
		}
	}
	if t.outOfRange != 0 {
		t.SetBlock(t.outOfRange)
		t.callSymbol(outOfRangeSymbol, nil)
		t.Trap(uint32(abi.TrapUnreachable))
	}
	t.Finish()
}

// bind declares the parameters and named results of the current body.
func (t *translator) bind(args value) {
	for param := range t.signature.Params().Variables() {
		n := len(t.shape(param, param.Type()))
		t.store(t.declare(param), args[:n])
		args = args[n:]
	}
	for result := range t.signature.Results().Variables() {
		if result.Name() != "" {
			t.zero(t.declare(result))
		}
	}
}

// require continues only if cond is not zero. Go would panic otherwise.
func (t *translator) require(cond ssa.Value) {
	if t.outOfRange == 0 {
		t.outOfRange = t.F.NewBlock()
	}
	ok := t.F.NewBlock()
	t.Branch(cond, ok, t.outOfRange)
	t.Continue(ok)
}

// goTo ends the current block with a jump, unless it has ended already.
func (t *translator) goTo(to ssa.Block) {
	if t.Current() != 0 {
		t.Jump(to)
	}
}

// enter falls into a block, and starts to fill it.
func (t *translator) enter(block ssa.Block) {
	t.goTo(block)
	t.SetBlock(block)
}

func (t *translator) callSymbol(symbol string, results []ssa.Type, args ...ssa.Value) value {
	return append(value(nil), t.Call(t.F.Addr(symbol), ssa.HeapAll, results, args...)...)
}

func (t *translator) word(n int64) ssa.Value { return t.F.Const(ssa.I64, n) }

// constLike is a constant of the same SSA type as v.
func (t *translator) constLike(v ssa.Value, n int64) ssa.Value { return t.F.Const(t.F.At(v).Type, n) }
