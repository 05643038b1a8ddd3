package compile

import (
	"cmp"
	"runtime"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/dwarf"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/debuginfo"
	"github.com/ingot-wasm/ingot/debuginfo/source"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
)

// description is what is kept of a function for people to debug it. Either part may be nil.
type description struct {
	places *image.Places // for the runtime's backtraces
	unit   *dwarf.Unit   // for other tools
}

// describer is the part of a worker that makes descriptions.
type describer struct {
	debuginfo.Describer
	places image.PlaceEncoder
}

func (b *build) readSources(u *fromwasm.Unit) *source.Map {
	if b.cfg.Strip {
		return nil
	}
	return source.Read(u.Module(), cmp.Or(b.cfg.Workers, runtime.GOMAXPROCS(0)))
}

// describe follows the compiling of one of the guest's functions.
func (w *worker) describe(j *job, code *codegen.Code) (d description) {
	cfg, entry := &w.pipeline.cfg, j.unit.Offset(j.function)
	// An object's traps go to its caller, unreported.
	reports := !cfg.PositionIndependent
	if cfg.Strip || entry == 0 || !reports && j.sources == nil {
		return d
	}
	fn := w.describer.Describe(j.unit, &w.translator, j.sources, entry, code.Origins)
	if reports {
		d.places = w.describer.places.Encode(fn)
	}
	if j.sources != nil {
		d.unit = dwarf.NewUnit(code.Symbol, fn)
	}
	return d
}

func (b *build) keepDescription(j *job) {
	b.places[j.symbol] = j.description.places
	if j.description.unit != nil {
		b.units[j.symbol] = j.description.unit
	}
}

// object gathers the symbols that stay, with their debugging sections.
func (b *build) object(symbols []*obj.Symbol) *obj.Object {
	o := &obj.Object{Machine: b.tools.target.Machine(), Symbols: symbols, Stripped: b.cfg.Strip}
	if !o.Stripped {
		dwarf.AddTo(o, b.units, !b.cfg.PositionIndependent)
	}
	return o
}
