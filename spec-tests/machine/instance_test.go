package machine

import (
	"encoding/binary"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

const holder = `(module (type $s (struct)) (type $a (array i8))
	(memory (export "first") 1) (memory $second (export "second") i64 2)
	(global $latest (export "latest") (mut anyref) (ref.null any))
	(table $t (export "table") 5 anyref)
	(func (export "fill") (param anyref i31ref)
		(table.set $t (i32.const 1) (local.get 0))
		(table.set $t (i32.const 2) (local.get 1))
		(table.set $t (i32.const 3) (struct.new $s))
		(table.set $t (i32.const 4) (array.new_default $a (i32.const 3)))
		(global.set $latest (table.get $t (i32.const 4)))
		(i32.store8 $second (i64.const 70000) (i32.const 9))))`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var hostSeven = NewValue(wasm.AnyRef, 8, 0)

// filled returns an instance of holder, after one call.
func filled(t *testing.T, cfg compile.Config, closed bool) *Instance {
	m, err := text.Load("", []byte(holder), wasm.Supported)
	check(t, err)
	e, err := Build(t.Context(), cfg, []*wasm.Module{m}, closed)
	check(t, err)
	t.Cleanup(e.Remove)
	p, err := e.Start(t.Context(), time.Minute)
	check(t, err)
	t.Cleanup(p.Stop)
	in, err := p.Instantiate(m, nil)
	check(t, err)
	_, err = in.exports["fill"].Call([]Value{hostSeven, NewI31(5)})
	check(t, err)
	return in
}

func TestStateIsReadable(t *testing.T) {
	testenv.EachTarget(t, func(t *testing.T, target string) {
		for _, closed := range []bool{false, true} {
			in := filled(t, compile.Config{Target: target, Level: compile.MaxLevel, Verify: true, GCStress: true}, closed)
			elements, err := in.exports["table"].Elements()
			check(t, err)
			if got, want := FormatValues(elements), "(ref.null any) (ref.host 7) (ref.i31 5) (ref.struct) (ref.array)"; got != want {
				t.Errorf("the table holds %s, want %s", got, want)
			}
			if !slices.Equal(elements[1:3], []Value{hostSeven, NewI31(5)}) {
				t.Errorf("the arguments came back as %#v", elements[1:3])
			}
			var s Snapshot
			check(t, in.Snapshot(&s))
			var stored [1]byte
			check(t, in.process.Read(s.Memories[1].Address+70000, stored[:]))
			if s.Memories[0].Size != wasm.PageSize || s.Memories[1].Size != 2*wasm.PageSize || stored[0] != 9 || s.Globals[2] != elements[4] {
				t.Errorf("the snapshot is %v, with byte %d", s, stored[0])
			}
		}
	})
}

func TestStressReachesTheCollector(t *testing.T) {
	testenv.Runs(t, "")
	for _, stress := range []bool{false, true} {
		in := filled(t, compile.Config{GCStress: stress}, true)
		heap, err := in.heapAddress()
		check(t, err)
		var count [8]byte
		check(t, in.process.Read(heap+uint64(unsafe.Offsetof(abi.Heap{}.Minors)), count[:]))
		if got := binary.LittleEndian.Uint64(count[:]); (got > 0) != stress {
			t.Errorf("three allocations caused %d collections, with stress %t", got, stress)
		}
	}
}
