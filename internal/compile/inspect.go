package compile

import (
	"errors"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/internal/cheader"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
)

// CheckCommand returns why a valid module cannot be an executable, or nil.
func CheckCommand(m *wasm.Module) error {
	return errors.Join(checkEntry(m), checkImports(m), checkThreads(m))
}

// CheckObject returns why a valid module cannot be an object file, or nil.
func CheckObject(m *wasm.Module) error {
	return (&objectBuild{module: m, api: cheader.New(m, anyPrefix)}).checkImports()
}

// anyPrefix serves where no identifier is written out.
const anyPrefix = "module"

// Describe gives the kind and type of something that m imports or exports.
func Describe(m *wasm.Module, kind wasm.Kind, index uint32) string { return describe(m, kind, index) }

// Inspector compiles single functions exactly as a build would, and lets its
// caller watch.
type Inspector struct {
	cfg  Config
	unit *fromwasm.Unit
}

// NewInspector prepares a valid module as for an object file with the given
// settings, or without them as for an executable.
func NewInspector(cfg Config, m *wasm.Module, object *ObjectSettings) (in *Inspector, err error) {
	cfg.PositionIndependent = object != nil
	err = Guard(driver, func() error {
		b, err := newBuild(cfg)
		if err != nil {
			return err
		}
		in = &Inspector{cfg: cfg}
		if object == nil {
			if err = CheckCommand(m); err == nil {
				in.unit = b.commandUnit(m)
			}
			return err
		}
		o := &objectBuild{
			build: b, settings: *object, target: b.tools.target.(codegen.Embedder),
			module: m, api: cheader.New(m, anyPrefix),
		}
		if err = o.checkImports(); err == nil {
			in.unit = o.newUnit()
		}
		return err
	})
	return in, err
}

// Unit returns the module as it is laid out.
func (in *Inspector) Unit() *fromwasm.Unit { return in.unit }

// Stage is a function between passes. It is valid until the next one starts.
type Stage struct {
	Pass string // the one that has just ended
	Func *ssa.Func
	// Source turns a Pos into an offset in the function's own body. Inlined code
	// has that of the call that it replaced.
	Source func(pos uint32) uint32
	// These are set once registers are allocated.
	Allocation *regalloc.Allocation
	Allocator  *regalloc.Allocator
}

// Emitted is a function's machine code.
type Emitted struct {
	*codegen.Code
	Machine   obj.Machine
	Landmarks codegen.Landmarks
	Blocks    []ssa.Block             // in address order
	Source    func(pos uint32) uint32 // as in a Stage
}

// Compile compiles one of the unit's functions, and calls observe after each pass.
func (in *Inspector) Compile(fn fromwasm.Function, observe func(Stage)) (*Emitted, error) {
	p, err := newPipeline(in.cfg)
	if err != nil {
		return nil, err
	}
	w := &worker{pipeline: p}
	source := func(pos uint32) uint32 {
		offset, call := w.translator.Origin(pos)
		for call != 0 {
			offset, call = w.translator.Origin(call)
		}
		return offset
	}
	for i, pass := range p.passes {
		p.passes[i].run = func(p *pipeline) {
			pass.run(p)
			p.fn.Observe(func() { observe(Stage{pass.name, p.fn, source, p.allocation, &p.allocator}) })
		}
	}
	recorder := &recordingBackend{Backend: p.backend}
	p.backend = recorder
	if err := w.compile(&job{symbol: fn.Symbol, label: fn.Label, unit: in.unit, function: fn}); err != nil {
		return nil, err
	}
	return &Emitted{recorder.code, p.target.Machine(), p.backend.Landmarks(), p.layout.Order, source}, nil
}

// recordingBackend keeps the whole of the code, of which a job keeps only parts.
type recordingBackend struct {
	codegen.Backend
	code *codegen.Code
}

func (b *recordingBackend) Emit(f *ssa.Func, alloc *regalloc.Allocation, layout *codegen.Layout) *codegen.Code {
	b.code = b.Backend.Emit(f, alloc, layout)
	return b.code
}
