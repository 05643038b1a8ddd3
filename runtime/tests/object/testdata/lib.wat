(module
  (type $unary (func (param i32) (result i32)))
  (type $wide (func
    (param i32 f64 i64 f32 i32 f64 i64 f32 i32 f64 i64 f32 i32 f64 i64 f32 i32 f64 i64 f32 v128 externref)
    (result i32 f64 i64 f32 v128 externref)))
  (import "env" "hook" (func $hook (type $unary)))
  (import "env" "wide" (func $wide (type $wide)))
  (import "env" "hook" (func $hook_again (type $unary)))

  (memory (export "memory") 1 2000)
  (data (i32.const 16) "hello")
  (global $count (export "count") (mut i32) (i32.const 7))
  (global (export "pi") f64 (f64.const 3.25))
  (global (export "handle") (mut externref) (ref.null extern))

  (table $fixed (export "table") 4 funcref)
  (elem (table $fixed) (i32.const 0) func $double $hook_again $nothing)
  (table $growing 1 funcref)
  (elem $spare func $double)

  (func $nothing (export "nothing"))
  (func $double (type $unary) (i32.shl (local.get 0) (i32.const 1)))
  (func (export "widen") (param i32) (result i64) (i64.extend_i32_u (local.get 0)))
  (func (export "near_base") (result i64) (i64.const 0x60000010))
  (func (export "bump") (global.set $count (i32.add (global.get $count) (i32.const 1))))

  (func (export "wide") (type $wide)
    (call $wide
      (local.get 0) (local.get 1) (local.get 2) (local.get 3) (local.get 4) (local.get 5) (local.get 6) (local.get 7)
      (local.get 8) (local.get 9) (local.get 10) (local.get 11) (local.get 12) (local.get 13) (local.get 14) (local.get 15)
      (local.get 16) (local.get 17) (local.get 18) (local.get 19) (local.get 20) (local.get 21)))
  (export "hook" (func $hook))
  ;; What the host does meanwhile must show: the sum of the global and the first word.
  (func (export "around_hook") (type $unary)
    (global.set $count (i32.const 1))
    (i32.store (i32.const 0) (i32.const 1))
    (drop (call $hook (local.get 0)))
    (i32.add (global.get $count) (i32.load (i32.const 0))))

  (func (export "load") (type $unary) (i32.load (local.get 0)))
  (func (export "load_far") (type $unary) (i32.load offset=0xfffffff0 (local.get 0)))
  (func (export "store") (param i32 i64) (i64.store (local.get 0) (local.get 1)))
  (func (export "fill") (param i32 i32) (memory.fill (local.get 0) (i32.const 1) (local.get 1)))
  (func $grow (export "grow") (type $unary) (memory.grow (local.get 0)))
  (func (export "across_grow") (param $at i32) (param $pages i32) (result i32)
    (i32.store (local.get $at) (i32.add (i32.load (local.get $at)) (i32.const 1)))
    (drop (call $grow (local.get $pages)))
    (i32.store (i32.const 8) (i32.const 5))
    (i32.add (i32.load (local.get $at)) (i32.load8_u (i32.const 16))))

  (func (export "unreachable") unreachable)
  (func (export "divide") (param i32 i32) (result i32) (i32.div_s (local.get 0) (local.get 1)))
  (func (export "truncate") (param f32) (result i32) (i32.trunc_f32_s (local.get 0)))
  (func (export "dispatch") (param i32 i32) (result i32) (call_indirect $fixed (type $unary) (local.get 1) (local.get 0)))
  (func (export "install") (param $at i32) (result i32)
    (drop (table.grow $growing (ref.null func) (i32.const 10000)))
    (table.init $growing $spare (local.get $at) (i32.const 0) (i32.const 1))
    (call_indirect $growing (type $unary) (i32.const 21) (local.get $at)))

  ;; Goes down so many frames, and loads from an address there.
  (func $descend (export "descend") (param $depth i32) (param $at i32) (result i32)
    (if (result i32) (local.get $depth)
      (then (i32.add (call $descend (i32.sub (local.get $depth) (i32.const 1)) (local.get $at)) (i32.const 1)))
      (else (i32.load (local.get $at)))))
  ;; Calls the host from every frame, until the stack is full.
  (func $sink (export "sink") (drop (call $hook (i32.const 0))) (call $sink)))
