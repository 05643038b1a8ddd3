package compile

import (
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/opt"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// The five techniques, as Config.Disabled names them.
const (
	machineSSA     = "machine-ssa"     // off: nothing is optimised after selection
	opDescriptions = "op-descriptions" // off: all memory is one class, and every access may trap
	codeMotion     = "gcm"             // off: instructions stay in their blocks
	phiElimination = "phi-elimination" // off: no phi shares a place with its operands by design
	regions        = "regions"         // off: a function is allocated as one region
)

// shrinkWrapping is the name that disables it. It is part of allocation.
const shrinkWrapping = "shrink-wrap"

// TechniqueNames lists the techniques that can be turned off.
func TechniqueNames() []string {
	return []string{machineSSA, opDescriptions, codeMotion, phiElimination, regions}
}

type pass struct {
	name       string
	level      int // the least at which it runs; those of level 0 cannot be disabled
	techniques []string
	run        func(*pipeline)
}

func optimise(run func(*opt.Optimizer, *ssa.Func)) func(*pipeline) {
	return func(p *pipeline) { run(&p.optimizer, p.fn) }
}

var passes = []pass{
	{"input", 0, nil, (*pipeline).accept},
	{"simplify", 1, nil, optimise((*opt.Optimizer).Simplify)},
	{"constants", 2, nil, optimise((*opt.Optimizer).PropagateConstants)},
	// Dead phis would hide empty blocks, and stop edges from being threaded.
	{"deadcode", 1, nil, optimise((*opt.Optimizer).DeadCode)},
	{"clean", 1, nil, optimise((*opt.Optimizer).CleanGraph)},
	{"ifconvert", 2, nil, optimise((*opt.Optimizer).IfConvert)},
	{"pre", 2, []string{codeMotion}, optimise((*opt.Optimizer).EliminatePartialRedundancy)},
	// A load that may trap can only leave a loop whose body is certain to run.
	{"rotate", 2, nil, optimise((*opt.Optimizer).RotateLoops)},
	// Threading and rotation put checks of objects below their own copies.
	{"recheck", 2, nil, optimise((*opt.Optimizer).Recheck)},
	// A loop's first accesses are now in its header, and no condition has moved yet.
	{"bounds", 1, nil, optimise((*opt.Optimizer).ElideBounds)},
	// Patterns are matched within a block, so operands should be near their users.
	{"move", 2, []string{codeMotion}, optimise((*opt.Optimizer).MoveCode)},
	// Nothing may merge the copies again before they are folded into addresses.
	{"offsets", 2, nil, optimise((*opt.Optimizer).RepeatOffsets)},
	// Selection derives addresses from references, which must not outlive a safepoint.
	{"roots", 0, nil, optimise((*opt.Optimizer).PlaceRoots)},
	{"select", 0, nil, func(p *pipeline) { p.backend.Select(p.fn) }},
	// Selection makes constants and parts of addresses, again for each use.
	{"machine-move", 2, []string{machineSSA, codeMotion}, optimise((*opt.Optimizer).MoveCode)},
	{"machine-number", 1, []string{machineSSA}, optimise((*opt.Optimizer).NumberMachineValues)},
	{"schedule", 2, []string{machineSSA}, func(p *pipeline) { p.scheduler.Run(p.fn, p.target.Registers()) }},
	{"allocate", 0, nil, func(p *pipeline) { p.allocation = p.allocator.Allocate(p.fn) }},
}

// PassNames lists the passes in the order that they run.
func PassNames() []string {
	names := make([]string, len(passes))
	for i, pass := range passes {
		names[i] = pass.name
	}
	return names
}

// pipeline takes one function at a time from SSA to machine code.
type pipeline struct {
	cfg    Config
	target codegen.Target
	passes []pass
	fn     *ssa.Func
	pass   string // the one that is running
	report *report

	optimizer  opt.Optimizer
	backend    codegen.Backend
	scheduler  codegen.Scheduler
	allocator  regalloc.Allocator
	allocation *regalloc.Allocation
	layout     codegen.Layout
}

func newPipeline(cfg Config) (*pipeline, error) {
	target, err := cfg.target()
	if err != nil {
		return nil, err
	}
	p := &pipeline{cfg: cfg, target: target, fn: new(ssa.Func), backend: target.NewBackend()}
	isDisabled := func(name string) bool { return cfg.Disabled[name] }
	for _, pass := range passes {
		if pass.level > cfg.Level || pass.level > 0 && isDisabled(pass.name) || slices.ContainsFunc(pass.techniques, isDisabled) {
			pass.run = func(*pipeline) {}
		}
		p.passes = append(p.passes, pass)
	}
	p.allocator.Machine = target.Registers()
	p.allocator.Options.KeepPhis = isDisabled(phiElimination)
	p.allocator.Options.ShrinkWrap = cfg.Level == MaxLevel && !isDisabled(shrinkWrapping)
	if !isDisabled(regions) {
		p.allocator.Options.RegionSize = regalloc.DefaultRegionSize
	}
	for bank, regs := range target.Registers().Allocatable {
		p.optimizer.Registers[bank] = regs.Len()
	}
	return p, nil
}

func (p *pipeline) run() (*codegen.Code, error) {
	p.allocation = nil
	p.report.lap()
	for _, pass := range p.passes {
		p.pass = pass.name
		pass.run(p)
		p.report.lap()
		if p.cfg.PrintAfter == pass.name {
			p.print()
		}
		if p.cfg.Verify {
			if err := p.verify(); err != nil {
				return nil, err
			}
		}
	}
	p.pass = emission
	p.layout.Arrange(p.fn, p.allocation)
	code := p.backend.Emit(p.fn, p.allocation, &p.layout)
	if p.report.lap(); p.report != nil {
		p.report.stats = p.allocation.Stats(p.fn)
	}
	return code, nil
}

// accept takes the function as a front end left it.
func (p *pipeline) accept() {
	if !p.cfg.Disabled[opDescriptions] {
		return
	}
	for v := range ssa.Value(p.fn.NumValues()) {
		switch in := p.fn.At(v); {
		case in.Access != ssa.NoAccess:
			in.Heap, in.Access = ssa.FirstHeap, ssa.Guarded
		case in.Op == ssa.OpCall:
			in.Heap = ssa.HeapAll
		}
	}
}

func (p *pipeline) print() {
	if p.allocation != nil {
		fmt.Fprint(p.cfg.Dump, p.allocation.Format(p.fn, p.target.Registers()))
	} else {
		fmt.Fprint(p.cfg.Dump, p.fn)
	}
}

func (p *pipeline) verify() error {
	if err := p.fn.Verify(); err != nil || p.allocation == nil {
		return err
	}
	return regalloc.Check(p.fn, p.target.Registers(), p.allocation)
}
