package text_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/wasm"
)

// The tests of wasm.Registry are here because types are best written as text.

func TestRegistryIdentifiesGroupsAcrossModules(t *testing.T) {
	const list = `(rec (type $list (struct (field (ref null $node)))) (type $node (array (ref $list))))`
	var r wasm.Registry
	for _, c := range []struct {
		source string
		want   []wasm.TypeID
	}{
		{`(type (func))` + list + `(type (func (param (ref $node))))`, []wasm.TypeID{1, 2, 3, 4}},
		{list + `(type (func (param (ref $node)))) (rec (type (func))) (type (func))`, []wasm.TypeID{2, 3, 4, 1, 1}},
		{list + `(type (func (param (ref null $node))))`, []wasm.TypeID{2, 3, 5}},
		// Order within a group, company in it, and being final all count.
		{`(rec (type $node (array (ref $list))) (type $list (struct (field (ref null $node)))))`, []wasm.TypeID{6, 7}},
		{`(rec (type (func)) (type (func))) (type (sub (func)))`, []wasm.TypeID{8, 9, 10}},
		// A type that names itself differs from one that names its like.
		{`(type $a (array (ref $a))) (type (array (ref $a))) (type $b (array (ref $b)))`, []wasm.TypeID{11, 12, 11}},
	} {
		if got := r.Add(mustLoad(t, c.source)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.source, got, c.want)
		}
	}
	if got, want := r.Type(4).String(), "((ref 3)) -> ()"; got != want || r.Len() != 12 {
		t.Errorf("type 4 of %d is %s, want %s of 12", r.Len(), got, want)
	}
}

func TestSubtypes(t *testing.T) {
	m := mustLoad(t, `(type (sub (struct))) (type (func)) (type (sub 0 (struct (field i8)))) (type (array i8))
		(type (sub 0 (struct (field i32)))) (type (sub 2 (struct (field i8)))) (type (sub 0 (struct (field i8))))`)
	// Each heap type, then all others that it matches. Types 2 and 6 are the same.
	above := map[string]string{
		"0": "struct eq any", "2": "6 0 struct eq any", "6": "2 0 struct eq any", "4": "0 struct eq any", "5": "2 6 0 struct eq any",
		"3": "array eq any", "struct": "eq any", "array": "eq any", "i31": "eq any", "eq": "any",
		"none": "0 2 3 4 5 6 struct array i31 eq any",
		"1":    "func", "nofunc": "1 func", "noextern": "extern", "noexn": "exn",
	}
	var refs []wasm.ValType
	add := func(h wasm.HeapType) { refs = append(refs, wasm.RefType(h, true), wasm.RefType(h, false)) }
	for h := wasm.HeapExn; h <= wasm.HeapNoExn; h++ {
		add(h)
	}
	for i := range m.Types {
		add(wasm.HeapOf(uint32(i)))
	}
	var r wasm.Registry
	r.Add(mustLoad(t, `(type (array f32)) (type (func))`))
	ids := r.Add(m)
	for _, sub := range refs {
		for _, super := range refs {
			want := sub.Heap() == super.Heap() || slices.Contains(strings.Fields(above[sub.Heap().String()]), super.Heap().String())
			want = want && (super.Nullable() || !sub.Nullable())
			within, across := m.Matches(sub, super), r.Matches(wasm.Canonical(sub, ids), wasm.Canonical(super, ids))
			if within != want || across != want {
				t.Errorf("%s matches %s: %v in the module and %v in a registry, want %v", sub, super, within, across, want)
			}
		}
	}
	if got, want := fmt.Sprint(r.Supertypes(ids[5])), fmt.Sprint([]wasm.TypeID{ids[0], ids[2], ids[5]}); got != want {
		t.Errorf("the chain is %s, want %s", got, want)
	}
}
