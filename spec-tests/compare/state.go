package compare

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/spec-tests/node"
	"github.com/ingot-wasm/ingot/wasm"
)

// compareState compares the exported memories and globals.
func (l *library) compareState(ctx context.Context) (*Difference, error) {
	if err := l.ours.instance.Snapshot(&l.snapshot); err != nil {
		return &Difference{Subject: "globals", Ingot: err.Error(), Oracle: "readable"}, nil
	}
	for i, e := range l.ours.module.Exports {
		switch e.Kind {
		case wasm.KindMemory:
			if d, err := l.compareMemory(ctx, e, l.snapshot.Memories[i]); d != nil || err != nil {
				return d, err
			}
		case wasm.KindGlobal:
			got := l.snapshot.Globals[i]
			want, err := l.oracle.global(ctx, l.exports[e.Name])
			if err != nil {
				return nil, err
			}
			if !l.sameValue(got, want) {
				return &Difference{Subject: fmt.Sprintf("global %q", e.Name), Ingot: got.String(), Oracle: want.String()}, nil
			}
		}
	}
	return nil, nil
}

func (l *library) compareMemory(ctx context.Context, e wasm.Export, span machine.Span) (*Difference, error) {
	memory, export := "memory", l.exports[e.Name]
	if len(l.ours.module.Memories) > 1 {
		memory = fmt.Sprint("memory ", e.Index)
	}
	if size := l.oracle.memorySize(export); span.Size != size {
		return &Difference{Subject: memory + " size", Ingot: fmt.Sprint(span.Size/wasm.PageSize, " pages"), Oracle: fmt.Sprint(size/wasm.PageSize, " pages")}, nil
	}
	for start := uint64(0); start < span.Size; start += node.Chunk {
		n := int(min(node.Chunk, span.Size-start))
		l.scratch = slices.Grow(l.scratch[:0], n)[:n]
		if err := l.ours.process.Read(span.Address+start, l.scratch); err != nil {
			return &Difference{Subject: memory, Ingot: err.Error(), Oracle: "readable"}, nil
		}
		want, err := l.oracle.read(ctx, export, start, l.scratch)
		if err != nil {
			return nil, err
		}
		if i := l.mismatch(l.scratch, want); i >= 0 {
			end := min(i+16, n)
			return &Difference{
				Subject: fmt.Sprintf("%s at %#x", memory, start+uint64(i)),
				Ingot:   fmt.Sprintf("% x", l.scratch[i:end]), Oracle: fmt.Sprintf("% x", want[i:end]),
			}, nil
		}
	}
	return nil, nil
}

func (l *library) sameValue(a, b machine.Value) bool {
	switch a.Type {
	case wasm.F32:
		return a == b || machine.IsArithmeticNaN(a.Bits[0], 32) && machine.IsArithmeticNaN(b.Bits[0], 32)
	case wasm.F64:
		return a == b || machine.IsArithmeticNaN(a.Bits[0], 64) && machine.IsArithmeticNaN(b.Bits[0], 64)
	case wasm.AnyRef, wasm.ExternRef: // no oracle tells an array from a struct
		return a == b || a.Referent == machine.Array && b.Referent == machine.Struct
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
