package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/runtime/image"
)

// Instantiation makes so many objects in several functions, here with a collection at each.
func TestManyConstantObjects(t *testing.T) {
	const count = 600
	var globals, elements strings.Builder
	for i := range count {
		fmt.Fprintf(&globals, "(global (ref $node) (struct.new $node (i32.const %d) (global.get %d)))", i+1, i)
		fmt.Fprintf(&elements, "(struct.new $node (i32.const %d) (global.get %d))", i, i+1)
	}
	module := fmt.Sprintf(`(module
		(type $node (struct (field i32) (field (ref null $node))))
		(global (ref null $node) (ref.null $node)) %s
		(table %d (ref null $node)) (elem (i32.const 0) (ref $node) %s)
		(func (export "_start") (local $i i32) (local $at (ref null $node))
			(local.set $i (i32.const %[2]d))
			(local.set $at (global.get %[2]d))
			(loop
				(if (i32.ne (struct.get $node 0 (local.get $at)) (local.get $i)) (then unreachable))
				(local.set $i (i32.sub (local.get $i) (i32.const 1)))
				(if (i32.ne (struct.get $node 0 (table.get (local.get $i))) (local.get $i)) (then unreachable))
				(if (i32.eqz (ref.eq (struct.get $node 1 (table.get (local.get $i))) (local.get $at))) (then unreachable))
				(local.set $at (struct.get $node 1 (local.get $at)))
				(br_if 0 (local.get $i)))))`, &globals, count, &elements)
	testenv.EachTarget(t, func(t *testing.T, target string) {
		if got := runOn(t, target, module, image.Settings{GCStress: true}); got.status != 0 {
			t.Errorf("got %+v", got)
		}
	})
}
