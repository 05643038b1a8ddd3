package compile

import (
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

func TestAccessesToObjectsAreOptimised(t *testing.T) {
	const barrier = "runtime.Remember"
	for name, c := range map[string]struct {
		body, counted string
		want          int
	}{
		"a store is forwarded past one to another field": {
			`(struct.set $base 0 (local.get $a) (i32.const 1)) (struct.set $base 1 (local.get $b) (i32.const 2))
			 (struct.get $base 0 (local.get $a))`, "= load", 0},
		"and past one to another type": {
			`(struct.set $base 0 (local.get $a) (i32.const 1)) (struct.set $other 0 (local.get $c) (i32.const 2))
			 (struct.get $base 0 (local.get $a))`, "= load", 0},
		"but not past one through a subtype": {
			`(struct.set $base 0 (local.get $a) (i32.const 1)) (struct.set $sub 0 (local.get $b) (i32.const 2))
			 (struct.get $base 0 (local.get $a))`, "= load", 1},
		"a reference is tested for null once": {
			`(i32.add (struct.get $base 0 (local.get $a)) (struct.get $base 1 (local.get $a)))`, "trap_if", 1},
		"storing an object has a barrier": {`(struct.set $sub 2 (local.get $b) (local.get $a)) (i32.const 0)`, barrier, 1},
		"storing null or an i31 has none": {
			`(struct.set $sub 2 (local.get $b) (ref.null any))
			 (struct.set $sub 2 (local.get $b) (ref.i31 (struct.get $base 0 (local.get $a)))) (i32.const 0)`, barrier, 0},
		"initialising has none": {`(drop (struct.new $sub (i32.const 0) (i32.const 0) (local.get $a))) (i32.const 0)`, barrier, 0},
	} {
		t.Run(name, func(t *testing.T) {
			m, err := text.Load("test", []byte(`(module
			  (type $base (sub (struct (field (mut i32) (mut i32)))))
			  (type $sub (sub $base (struct (field (mut i32) (mut i32) (mut anyref)))))
			  (type $other (struct (field (mut i32))))
			  (func $f (export "f") (param $a (ref null $base)) (param $b (ref null $sub)) (param $c (ref null $other)) (result i32) `+c.body+`))`), wasm.Supported)
			if err != nil {
				t.Fatal(err)
			}
			var dump strings.Builder
			cfg := Config{Level: DefaultLevel, Verify: true, PrintAfter: "deadcode", PrintFunc: "f", Dump: &dump}
			if _, err := Server(t.Context(), cfg, []*wasm.Module{m}, true); err != nil {
				t.Fatal(err)
			}
			if got := strings.Count(dump.String(), c.counted); got != c.want || !strings.Contains(dump.String(), "return") {
				t.Errorf("%q occurs %d times, want %d, in\n%s", c.counted, got, c.want, &dump)
			}
		})
	}
}
