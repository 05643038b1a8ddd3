;; Catches jumps threaded to the wrong target of a br_table dispatch, and locals
;; or the stack pointer lost on the way, in the shape that Go's compiler emits.
(module
  (memory 1)
  (global $sp (mut i32) (i32.const 1024))
  (table funcref (elem $sum $leaf))

  ;; Adds 1..n from the stack into the next word.
  (func $sum (param $pc i32) (result i32) (local $sp i32) (local $n i32) (local $total i32)
    (local.set $sp (global.get $sp))
    (block $unwind
      (loop $next
        (block $done (block $test (block $body (block $resume (block $entry
            (br_table $entry $entry $resume $body $test $done (local.get $pc)))
              (global.set $sp (local.tee $sp (i32.sub (local.get $sp) (i32.const 8))))
              (call $leaf (i32.const 0))
              (local.set $sp (global.get $sp))
              (br_if $unwind))
            (local.set $n (i32.load (local.get $sp)))
            (local.set $pc (i32.const 4)) (br $next))
          (local.set $total (i32.add (local.get $total) (local.get $n)))
          (local.set $n (i32.sub (local.get $n) (i32.const 1))))
          (if (i32.gt_s (local.get $n) (i32.const 0)) (then (local.set $pc (i32.const 3)) (br $next))))
        (i32.store offset=4 (local.get $sp) (i32.add (local.get $total) (local.get $n)))
        (global.set $sp (i32.add (local.get $sp) (i32.const 8)))
        (return (i32.const 0)))
      (unreachable))
    (i32.const 1))

  ;; Unwinds if the word at 0 is set, and traps if the word at 4 is.
  (func $leaf (param $pc i32) (result i32) (local $spins i32)
    (loop $next
      (block $out (block $back (block $entry (br_table $entry $back $out (local.get $pc)))
          (local.set $pc (i32.const -1)) (br $next))
        (local.set $spins (i32.add (local.get $spins) (i32.const 1))))
      (local.set $pc (i32.const 1))
      (br_if $next (i32.eqz (local.get $spins))))
    (global.set $sp (i32.add (global.get $sp) (i32.const 8)))
    (if (i32.load (i32.const 4)) (then (unreachable)))
    (i32.mul (local.get $spins) (i32.load (i32.const 0))))

  (func (export "run") (param $pc i32) (param $n i32) (param $unwind i32) (param $trap i32) (result i32 i32 i32)
    (i32.store (i32.const 0) (local.get $unwind))
    (i32.store (i32.const 4) (local.get $trap))
    (i64.store (i32.const 512) (i64.extend_i32_u (local.get $n)))
    (global.set $sp (i32.const 512))
    (call_indirect (param i32) (result i32) (local.get $pc) (i32.const 0))
    (i32.load (i32.const 516))
    (global.get $sp))
  (func (export "sp") (result i32) (global.get $sp)))

(assert_return (invoke "run" (i32.const 0) (i32.const 10) (i32.const 0) (i32.const 0)) (i32.const 0) (i32.const 55) (i32.const 520))
(assert_return (invoke "run" (i32.const 1) (i32.const 3) (i32.const 0) (i32.const 0)) (i32.const 0) (i32.const 6) (i32.const 520))
(assert_return (invoke "run" (i32.const 0) (i32.const 10) (i32.const 1) (i32.const 0)) (i32.const 1) (i32.const 0) (i32.const 512))
(assert_return (invoke "run" (i32.const 2) (i32.const 4) (i32.const 1) (i32.const 1)) (i32.const 0) (i32.const 10) (i32.const 520))
(assert_return (invoke "run" (i32.const 3) (i32.const 4) (i32.const 0) (i32.const 0)) (i32.const 0) (i32.const -1) (i32.const 520))
(assert_return (invoke "run" (i32.const 4) (i32.const 4) (i32.const 0) (i32.const 0)) (i32.const 0) (i32.const 0) (i32.const 520))
(assert_return (invoke "run" (i32.const -1) (i32.const 4) (i32.const 0) (i32.const 0)) (i32.const 0) (i32.const 0) (i32.const 520))
(assert_trap (invoke "run" (i32.const 0) (i32.const 1) (i32.const 0) (i32.const 1)) "unreachable")
(assert_return (invoke "sp") (i32.const 512))

(module
  ;; Two dispatches, one within the other, that jump into each other, out of the
  ;; function, and by a br_table of their own.
  (func (export "nested") (param $outer i32) (param $inner i32) (result i32) (local $trace i32)
    (block $exit
      (loop $o
        (block $o1 (block $o0 (br_table $o0 $o1 $exit (local.get $outer)))
          (local.set $trace (i32.add (i32.mul (local.get $trace) (i32.const 10)) (i32.const 1)))
          (loop $i
            (block $i1 (block $i0 (br_table $i0 $i1 $o1 $o (local.get $inner)))
              (local.set $trace (i32.add (i32.mul (local.get $trace) (i32.const 10)) (i32.const 2)))
              (local.set $inner (i32.const 2)) (local.set $outer (i32.const 7))
              (br_table $o $i (i32.gt_u (local.get $trace) (i32.const 100))))
            (local.set $trace (i32.add (i32.mul (local.get $trace) (i32.const 10)) (i32.const 3)))
            (local.set $inner (i32.const 0))
            (br $i)))
        (local.set $trace (i32.add (i32.mul (local.get $trace) (i32.const 10)) (i32.const 4)))
        (local.set $outer (i32.const 0))
        (br_if $o (i32.lt_u (local.get $trace) (i32.const 10)))))
    (i32.add (i32.mul (local.get $trace) (i32.const 10)) (local.get $outer))))

(assert_return (invoke "nested" (i32.const 0) (i32.const 0)) (i32.const 127))
(assert_return (invoke "nested" (i32.const 0) (i32.const 1)) (i32.const 13240))
(assert_return (invoke "nested" (i32.const 0) (i32.const 2)) (i32.const 140))
(assert_return (invoke "nested" (i32.const 1) (i32.const 0)) (i32.const 41240))
(assert_return (invoke "nested" (i32.const 5) (i32.const 0)) (i32.const 5))
