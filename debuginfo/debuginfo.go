// Package debuginfo works out where each part of a compiled function came from,
// through the inlining of both Ingot and the module's producer. Trap reports and
// the DWARF of an output are both made from the result.
//
// It is a compiler internal, not an offered API: it may change in any release.
package debuginfo

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/debuginfo/source"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
)

// Func describes a compiled function.
type Func struct {
	// Frames[0] is the function, and the rest are calls inlined into it. Each
	// follows its parent.
	Frames []Frame
	// Rows are in address order, and the first is at offset 0.
	Rows []Row
}

// Frame is a call that a backtrace shows.
type Frame struct {
	Name   *Name
	Parent int32
	Call   source.Location // in the parent
}

// Row says where the code from Offset on came from.
type Row struct {
	Offset uint32
	Frame  int32
	source.Location
}

// Describer describes one function at a time, reusing its storage. Its zero value
// is ready for use.
type Describer struct {
	unit       *fromwasm.Unit
	translator *fromwasm.Translator
	sources    *source.Map

	fn     Func
	frames map[frameKey]int32
	names  map[[2]string]*Name
}

// frameKey is a scope, or else a whole body, in the copy that was inlined at call.
type frameKey struct {
	call  uint32
	scope *source.Scope
}

// Describe explains the origins of the function that t last translated, whose
// code starts at entry in the module. Sources may be nil. The result is valid
// until the next call.
func (d *Describer) Describe(u *fromwasm.Unit, t *fromwasm.Translator, sources *source.Map, entry uint32, origins []codegen.Origin) *Func {
	d.unit, d.translator, d.sources = u, t, sources
	d.frames = emptied(d.frames)
	d.fn.Frames = append(d.fn.Frames[:0], Frame{Name: d.nameAt(entry, outermost(d.scopeAt(entry)))})
	d.fn.Rows = append(d.fn.Rows[:0], d.entryRow(entry))
	for _, origin := range origins {
		frame, at := d.locate(origin.Pos)
		d.addRow(Row{origin.Offset, frame, at})
	}
	return &d.fn
}

// emptied does not reuse a large map, which would be slow to clear ever after.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	const large = 256
	if m == nil || len(m) > large {
		return map[K]V{}
	}
	clear(m)
	return m
}

// entryRow covers the prologue. Producers put a function's own line on the
// declarations of its locals, which precede its code.
func (d *Describer) entryRow(entry uint32) Row {
	if d.sources != nil {
		if at := d.sources.Line(entry - 1); at.File != nil {
			return Row{Location: at}
		}
	}
	return Row{Location: d.locationAt(entry)}
}

func (d *Describer) addRow(row Row) {
	switch last := &d.fn.Rows[len(d.fn.Rows)-1]; {
	case row.Offset == last.Offset:
		*last = row
	case row.Frame != last.Frame || row.Location != last.Location:
		d.fn.Rows = append(d.fn.Rows, row)
	}
}

// locate returns the innermost frame of a Pos, and its place there.
func (d *Describer) locate(pos uint32) (frame int32, at source.Location) {
	offset, call := d.translator.Origin(pos)
	return d.frame(call, d.scopeAt(offset), offset), d.locationAt(offset)
}

// frame returns the frame of a scope around offset, making it if need be.
func (d *Describer) frame(call uint32, scope *source.Scope, offset uint32) int32 {
	key := frameKey{call: call}
	if scope != nil && scope.Parent != nil {
		key.scope = scope
	}
	if key == (frameKey{}) {
		return 0
	}
	index, ok := d.frames[key]
	if !ok {
		frame := Frame{Name: d.nameAt(offset, scope)}
		if key.scope != nil {
			frame.Parent, frame.Call = d.frame(call, scope.Parent, offset), scope.Call
		} else {
			frame.Parent, frame.Call = d.locate(call)
		}
		index = int32(len(d.fn.Frames))
		d.frames[key], d.fn.Frames = index, append(d.fn.Frames, frame)
	}
	return index
}

func (d *Describer) scopeAt(offset uint32) *source.Scope {
	if d.sources == nil {
		return nil
	}
	return d.sources.Scope(offset)
}

func (d *Describer) locationAt(offset uint32) source.Location {
	if d.sources != nil {
		if at := d.sources.Line(offset); at.File != nil {
			return at
		}
	}
	return source.Location{Line: offset}
}

func outermost(scope *source.Scope) *source.Scope {
	for scope != nil && scope.Parent != nil {
		scope = scope.Parent
	}
	return scope
}
