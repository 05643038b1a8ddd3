package compile

import (
	"bytes"
	"cmp"
	"runtime/debug"
	"time"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/ssa/fromgo"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
)

// job is one function to compile: the guest's if unit is set, else the runtime's.
type job struct {
	symbol, label string
	size          int // a guide to how long it takes
	unit          *fromwasm.Unit
	function      fromwasm.Function
	runtime       *fromgo.Program

	// printAfter names the pass whose result goes to dump, if any.
	printAfter string
	dump       *bytes.Buffer
	// report is filled in, if set.
	report *report

	// The results. Nothing else of a function outlives its compilation.
	code   *obj.Symbol
	ranges []image.Range
	frame  int32 // its size, if the code is position-independent
	err    error
}

// worker compiles one function at a time, reusing its storage.
type worker struct {
	pipeline   *pipeline
	translator fromwasm.Translator
}

// translation is the name, in errors, of what precedes the passes.
const translation = "translate"

func (w *worker) compile(j *job) (err error) {
	p := w.pipeline
	defer func() {
		if cause := recover(); cause != nil {
			err = &InternalError{Func: j.label, Pass: p.pass, Cause: cause, Stack: debug.Stack()}
		}
	}()
	p.pass, p.cfg.PrintAfter, p.cfg.Dump = translation, j.printAfter, j.dump
	if p.report = j.report; j.report != nil {
		j.report.since = time.Now()
	}
	p.fn.Reset(j.symbol)
	if j.unit != nil {
		w.translator.Translate(j.unit, j.function, p.fn)
	} else {
		err = j.runtime.Translate(j.symbol, p.fn)
	}
	var code *codegen.Code
	if err == nil {
		code, err = p.run()
	}
	if err != nil {
		return &InternalError{Func: j.label, Pass: p.pass, Cause: err}
	}
	j.code = code.Symbol
	j.code.Label = j.label
	if p.cfg.PositionIndependent {
		j.frame = codegen.NewFrame(p.fn, p.target.Registers(), p.allocation).Size
	}
	if j.unit != nil {
		j.ranges = j.nameRanges(code.Origins, &w.translator)
	}
	return nil
}

// nameRanges says which guest function each part of the code came from, so that
// a trap in an inlined function is reported under that function's name.
func (j *job) nameRanges(origins []codegen.Origin, t *fromwasm.Translator) []image.Range {
	ranges := []image.Range{{Symbol: j.symbol, Name: j.label}}
	for _, origin := range origins {
		name := j.label
		if offset, _ := t.Origin(origin.Pos); offset != 0 {
			name = cmp.Or(j.unit.Label(offset), name)
		}
		switch last := &ranges[len(ranges)-1]; {
		case name == last.Name:
		case origin.Offset == last.Offset:
			last.Name = name
		default:
			ranges = append(ranges, image.Range{Symbol: j.symbol, Offset: origin.Offset, Name: name})
		}
	}
	return ranges
}
