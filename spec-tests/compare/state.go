package compare

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// compareState compares the exported memories and globals.
func (l *library) compareState(ctx context.Context) (d *Difference, err error) {
	for _, e := range l.ours.module.Exports {
		switch e.Kind {
		case wasm.KindMemory:
			d = l.compareMemory(e.Name)
		case wasm.KindGlobal:
			d, err = l.compareGlobal(ctx, e)
		}
		if d != nil || err != nil {
			break
		}
	}
	return d, err
}

func (l *library) compareGlobal(ctx context.Context, e wasm.Export) (*Difference, error) {
	want, err := l.oracle.call(ctx, e.Name, nil, []wasm.ValType{l.ours.module.Globals[e.Index].Type})
	if err != nil {
		return nil, err
	}
	got, err := l.ours.export(e.Name).Global()
	if err == nil && l.sameValue(got, want[0]) {
		return nil, nil
	}
	d := &Difference{Subject: fmt.Sprintf("global %q", e.Name), Ingot: got.String(), Oracle: want[0].String()}
	if err != nil {
		d.Ingot = err.Error()
	}
	return d, nil
}

func (l *library) compareMemory(name string) *Difference {
	memory := l.oracle.instance.ExportedMemory(name)
	pages, _ := memory.Grow(0) // Size overflows at 4 GiB
	size := uint64(pages) * wasm.PageSize
	span, err := l.ours.export(name).Memory()
	if err == nil && span.Size != size {
		return &Difference{Subject: "memory size", Ingot: fmt.Sprint(span.Size/wasm.PageSize, " pages"), Oracle: fmt.Sprint(pages, " pages")}
	}
	const chunk = 16 * wasm.PageSize
	for start := uint64(0); start < size && err == nil; start += chunk {
		n := int(min(chunk, size-start))
		l.scratch = slices.Grow(l.scratch[:0], n)[:n]
		if err = l.ours.process.Read(span.Address+start, l.scratch); err != nil {
			break
		}
		want, _ := memory.Read(uint32(start), uint32(n))
		if i := l.mismatch(l.scratch, want); i >= 0 {
			end := min(i+16, n)
			return &Difference{
				Subject: fmt.Sprintf("memory at %#x", start+uint64(i)),
				Ingot:   fmt.Sprintf("% x", l.scratch[i:end]), Oracle: fmt.Sprintf("% x", want[i:end]),
			}
		}
	}
	if err != nil {
		return &Difference{Subject: "memory", Ingot: err.Error(), Oracle: "readable"}
	}
	return nil
}

func (l *library) sameValue(a, b machine.Value) bool {
	switch a.Type {
	case wasm.F32:
		return a == b || machine.IsArithmeticNaN(a.Bits[0], 32) && machine.IsArithmeticNaN(b.Bits[0], 32)
	case wasm.F64:
		return a == b || machine.IsArithmeticNaN(a.Bits[0], 64) && machine.IsArithmeticNaN(b.Bits[0], 64)
	case wasm.FuncRef:
		return (a.Bits[0] == 0) == (b.Bits[0] == 0)
	case wasm.V128:
		return l.mismatch(a.Bytes(), b.Bytes()) < 0
	}
	return a == b
}

// mismatch is firstMismatch for bytes that may hold floats. Small negative
// integers look like NaNs too, so it passes over an aligned pair of quiet NaNs
// only if one of them is canonical.
func (l *library) mismatch(a, b []byte) int {
	excusable := func(x, y uint64, width int) bool {
		return machine.IsArithmeticNaN(x&y, width) && (machine.IsCanonicalNaN(x, width) || machine.IsCanonicalNaN(y, width))
	}
	first := firstMismatch(a, b)
	if first < 0 || l.determined {
		return first
	}
	for i := first; i < len(a); i++ {
		if a[i] != b[i] &&
			!excusable(uint64(binary.LittleEndian.Uint32(a[i&^3:])), uint64(binary.LittleEndian.Uint32(b[i&^3:])), 32) &&
			!excusable(binary.LittleEndian.Uint64(a[i&^7:]), binary.LittleEndian.Uint64(b[i&^7:]), 64) {
			return i
		}
	}
	return -1
}
