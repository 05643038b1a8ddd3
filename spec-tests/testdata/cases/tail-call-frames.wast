;; Tail calls between functions whose frames differ: in stack arguments, stack results and saved registers.
(module
  (type $few (func (param i32 i64) (result i64 i64 i64 i64 f64 f64 f64)))
  (table $t 1 1 funcref)
  (elem (table $t) (i32.const 0) func $few)
  (global $calls (mut i32) (i32.const 0))

  ;; Recursive, so that it stays a call and its callers keep values in callee-saved registers.
  (func $tick (param $depth i32)
    (global.set $calls (i32.add (global.get $calls) (i32.const 1)))
    (if (local.get $depth) (then (call $tick (i32.sub (local.get $depth) (i32.const 1))))))

  (func $few (export "few") (type $few) (param $n i32) (param $sum i64) (result i64 i64 i64 i64 f64 f64 f64)
    (if (i32.eqz (local.get $n))
      (then (return (local.get $sum) (i64.const 2) (i64.const 3) (i64.const 4) (f64.const 5) (f64.const 6) (f64.const 7))))
    (call $tick (i32.const 0))
    (return_call $many (local.get $n) (local.get $sum)
      (i64.const 1) (i64.const 2) (i64.const 3) (i64.const 4) (i64.const 5) (i64.const 6) (i64.const 7) (i64.const 8) (i64.const 9)
      (f32.const 0) (f32.const 0) (f32.const 0) (f32.const 0) (f32.const 0) (f32.const 0) (f32.const 0) (f32.const 0)
      (v128.const i64x2 10 11) (i32.const 12)))

  (func $many (export "many") (param $n i32) (param $sum i64)
    (param $a i64) (param $b i64) (param $c i64) (param $d i64) (param $e i64) (param $f i64) (param $g i64) (param $h i64) (param $i i64)
    (param f32 f32 f32 f32 f32 f32 f32 f32) (param $v v128) (param $last i32) (result i64 i64 i64 i64 f64 f64 f64)
    (call $tick (i32.const 1))
    (return_call_indirect $t (param i32 i64 i64 i64 i64 i64 i64 i64 i64 i64) (result i64 i64 i64 i64 f64 f64 f64)
      (i32.const 0) (i64.const 0) (i64.const 0) (i64.const 0) (i64.const 0) (i64.const 0) (i64.const 0) (i64.const 0) (i64.const 0) (i64.const 0)
      (if (result i32) (i32.lt_s (local.get $n) (i32.const 0))
        (then (i32.const 0))
        (else
          (return_call $some (local.get $n) (local.get $sum) (local.get $i) (local.get $h) (local.get $g) (local.get $f) (local.get $e)
            (i64.add (i64.add (local.get $a) (local.get $b)) (i64.add (local.get $c) (local.get $d)))
            (i64x2.extract_lane 1 (local.get $v)) (i64.extend_i32_u (local.get $last)))))))

  ;; Adds 9 - 8 + 7 - 6 + 5 + 10 + 11 - 12 = 16, unless the arguments are out of order.
  (func $some (export "some") (param $n i32) (param $sum i64) (param i64 i64 i64 i64 i64 i64 i64 i64) (result i64 i64 i64 i64 f64 f64 f64)
    (return_call_indirect $t (type $few)
      (i32.sub (local.get $n) (i32.const 1))
      (i64.add (local.get $sum)
        (i64.add (i64.add (i64.sub (local.get 2) (local.get 3)) (i64.sub (local.get 4) (local.get 5)))
                 (i64.add (i64.add (local.get 6) (local.get 7)) (i64.sub (local.get 8) (local.get 9)))))
      (i32.const 0)))

  ;; The caller's own values, and its stack pointer, outlive the chain.
  (func (export "around") (param $x i64) (param $y i64) (result i64)
    (call $few (i32.const 1000) (i64.const 0))
    (drop) (drop) (drop) (i64.add) (i64.add) (i64.add)
    (i64.add (i64.mul (local.get $x) (local.get $y))))

  ;; A call of itself starts again, with its locals at zero.
  (func $again (export "again") (param $n i32) (param $seen i32) (result i32) (local $fresh i32)
    (local.set $seen (i32.or (local.get $seen) (local.get $fresh)))
    (local.set $fresh (local.get $n))
    (if (result i32) (local.get $n)
      (then (return_call $again (i32.sub (local.get $n) (i32.const 1)) (local.get $seen)))
      (else (local.get $seen))))

  ;; Inlined where its result is still to be used, a tail call must come back.
  (func $forward (param i32) (result i32) (return_call $again (local.get 0) (i32.const 40)))
  (func (export "inlined") (result i32) (i32.add (call $forward (i32.const 3)) (i32.const 2)))

  (func $even (export "even") (param i32) (result i32)
    (if (result i32) (local.get 0) (then (return_call_ref $parity (i32.sub (local.get 0) (i32.const 1)) (ref.func $odd))) (else (i32.const 1))))
  (type $parity (func (param i32) (result i32)))
  (func $odd (export "odd") (type $parity)
    (if (result i32) (local.get 0) (then (return_call $even (i32.sub (local.get 0) (i32.const 1)))) (else (i32.const 0))))
)

(assert_return (invoke "few" (i32.const 1000000) (i64.const 0))
  (i64.const 16000000) (i64.const 2) (i64.const 3) (i64.const 4) (f64.const 5) (f64.const 6) (f64.const 7))
(assert_trap (invoke "few" (i32.const -1) (i64.const 0)) "indirect call type mismatch")
(assert_return (invoke "around" (i64.const 6) (i64.const 7)) (i64.const 16051))
(assert_return (invoke "again" (i32.const 5000000) (i32.const 0)) (i32.const 0))
(assert_return (invoke "inlined") (i32.const 42))
(assert_return (invoke "even" (i32.const 5000001)) (i32.const 0))

;; Back and forth between instances, each of which must find its own global.
(module $ping
  (type $step (func (param i32) (result i32)))
  (table (export "table") 1 funcref)
  (global $count (mut i32) (i32.const 0))
  (func (export "ping") (type $step)
    (global.set $count (i32.add (global.get $count) (i32.const 1)))
    (if (i32.eqz (local.get 0)) (then (return (global.get $count))))
    (return_call_indirect (type $step) (local.get 0) (i32.const 0))))
(register "ping")
(module
  (import "ping" "table" (table 1 funcref))
  (import "ping" "ping" (func $ping (param i32) (result i32)))
  (global $step (mut i32) (i32.const 2))
  (elem (i32.const 0) $pong)
  (func $pong (param i32) (result i32) (return_call $ping (i32.sub (local.get 0) (global.get $step))))
  (export "step" (global $step)))
(assert_return (invoke $ping "ping" (i32.const 4000000)) (i32.const 2000001))

;; A table that never changes holds subtypes of the type that is called.
(module
  (type $base (sub (func (result anyref))))
  (type $derived (sub $base (func (result i31ref))))
  (type $other (func (result anyref)))
  (func $base (type $base) (ref.i31 (i32.const 1)))
  (func $derived (type $derived) (ref.i31 (i32.const 2)))
  (func $other (type $other) (ref.i31 (i32.const 3)))
  (table 4 funcref (ref.func $derived))
  (elem (i32.const 0) $base)
  (elem (i32.const 2) funcref (ref.func $other) (ref.null func))
  (func $as-base (param i32) (result anyref) (return_call_indirect (type $base) (local.get 0)))
  (func (export "base") (param i32) (result i32) (i31.get_u (ref.cast i31ref (call $as-base (local.get 0)))))
  (func (export "derived") (param i32) (result i32) (i31.get_u (call_indirect (type $derived) (local.get 0)))))
(assert_return (invoke "base" (i32.const 0)) (i32.const 1))
(assert_return (invoke "base" (i32.const 1)) (i32.const 2))
(assert_trap (invoke "base" (i32.const 2)) "indirect call type mismatch")
(assert_trap (invoke "base" (i32.const 3)) "uninitialized element")
(assert_trap (invoke "derived" (i32.const 0)) "indirect call type mismatch")
(assert_return (invoke "derived" (i32.const 1)) (i32.const 2))
