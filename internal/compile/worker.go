package compile

import (
	"bytes"
	"runtime/debug"
	"time"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/debuginfo/source"
	"github.com/ingot-wasm/ingot/ssa/fromgo"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
)

// job is one function to compile: the guest's if unit is set, else the runtime's.
type job struct {
	symbol, label string
	size          int // a guide to how long it takes
	unit          *fromwasm.Unit
	function      fromwasm.Function
	sources       *source.Map // of the unit, or nil
	interruptible bool        // a backtrace may start at any instruction
	runtime       *fromgo.Program

	// printAfter names the pass whose result goes to dump, if any.
	printAfter string
	dump       *bytes.Buffer
	// report is filled in, if set.
	report *report

	// The results. Nothing else of a function outlives its compilation.
	code        *obj.Symbol
	description description
	frame       int32 // its size, if the code is position-independent
	err         error
}

// worker compiles one function at a time, reusing its storage.
type worker struct {
	pipeline   *pipeline
	translator fromwasm.Translator
	describer  describer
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
		p.fn.HasLines = j.sources != nil || j.interruptible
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
		j.description = w.describe(j, code)
	}
	return nil
}
