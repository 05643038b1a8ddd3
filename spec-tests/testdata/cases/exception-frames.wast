;; What a frame must still hold when an exception lands in it, and which handler it lands in.
(module
  (tag $number (param i64))
  (tag $other)
  (tag $mixed (param i32 f32 v128 externref f64))
  (global $g (export "g") (mut i64) (i64.const 0))

  ;; Every level fills the callee-saved registers with its own values.
  (func $deep (export "deep") (param $depth i32) (param $x i64) (result i64)
    (local $a i64) (local $b i64) (local $c i64) (local $d i64) (local $e i64) (local $f i64)
    (if (i32.eqz (local.get $depth)) (then (throw $number (local.get $x))))
    (local.set $a (i64.mul (local.get $x) (i64.const 3)))
    (local.set $b (i64.rotl (local.get $a) (local.get $x)))
    (local.set $c (i64.div_u (local.get $b) (i64.extend_i32_u (local.get $depth))))
    (local.set $d (i64.rem_u (local.get $a) (i64.extend_i32_u (local.get $depth))))
    (local.set $e (global.get $g))
    (local.set $f (call $deep (i32.sub (local.get $depth) (i32.const 1)) (i64.add (local.get $x) (i64.const 1))))
    (i64.mul (i64.xor (i64.xor (local.get $f) (local.get $a)) (local.get $b)) (i64.add (i64.add (local.get $f) (local.get $c)) (local.get $d)))
    (i64.sub (local.get $e)))

  (func (export "registers") (param $a i64) (param $b i64) (param $c i64) (param $d i64) (param $e i64) (param $f f64) (result i64)
    (local $round i32)
    (loop $next
      (block $caught (result i64)
        (try_table (catch $number $caught)
          (local.set $a (i64.add (local.get $a) (i64.const 1)))
          (local.set $b (call $deep (local.get $round) (local.get $c)))
          (local.set $a (i64.const 0)))
        (unreachable))
      (local.set $e (i64.add (local.get $e)))
      (br_if $next (i32.lt_u (local.tee $round (i32.add (local.get $round) (i32.const 1))) (i32.const 10))))
    (i64.add (i64.add (local.get $a) (local.get $b)) (i64.add (local.get $d) (local.get $e)))
    (i64.add (i64.trunc_f64_s (local.get $f))))

  ;; The callee never pops its stack arguments, nor writes its stack results.
  (func $wide (export "wide") (param i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64 i64) (result i64 i64 i64 i64 i64 i64 i64 i64 i64 i64)
    (drop (call $deep (i32.const 2) (local.get 11)))
    (local.get 0) (local.get 1) (local.get 2) (local.get 3) (local.get 4) (local.get 5) (local.get 6) (local.get 7) (local.get 8) (local.get 9))
  (func (export "stack") (param $n i64) (result i64) (local $sum i64)
    (loop $next
      (block $caught (result i64)
        (try_table (catch $number $caught)
          (call $wide (i64.const 0) (i64.const 1) (i64.const 2) (i64.const 3) (i64.const 4) (i64.const 5)
            (i64.const 6) (i64.const 7) (i64.const 8) (i64.const 9) (i64.const 10) (i64.const 11))
          (i64.add) (i64.add) (i64.add) (i64.add) (i64.add) (i64.add) (i64.add) (i64.add) (i64.add)
          (return))
        (unreachable))
      (local.set $sum (i64.add (local.get $sum)))
      (br_if $next (i64.ne (local.tee $n (i64.sub (local.get $n) (i64.const 1))) (i64.const 0))))
    (local.get $sum))

  ;; A store before the throw is seen by the handler, and one after it is not.
  (func (export "stores") (result i64)
    (global.set $g (i64.const 1))
    (block $caught
      (try_table (catch_all $caught)
        (global.set $g (i64.const 2))
        (drop (call $deep (i32.const 1) (i64.const 0)))
        (global.set $g (i64.const 3))))
    (global.get $g))

  ;; An inlined tail call has left its own try, but not its caller's.
  (func $leaves (result i64)
    (block $own (try_table (catch_all $own) (return_call $deep (i32.const 1) (i64.const 6))))
    (i64.const -1))
  (func (export "tail") (result i64)
    (block $caught (result i64) (try_table (catch $number $caught) (drop (call $leaves))) (i64.const -2)))

  ;; An inlined body delegates to its caller's handler.
  (func $delegates
    try
      try (throw $number (i64.const 8)) delegate 1
    catch_all
    end)
  (func (export "delegate") (result i64)
    try (result i64) (call $delegates) (i64.const -1) catch $other (i64.const -2) catch $number end)

  ;; A legacy clause is outside its own try, and rethrows its own exception after others came and went.
  (func (export "rethrow") (param $collections i32) (result i64)
    try (result i64)
      try (result i64)
        (call $deep (i32.const 3) (i64.const 10))
      catch $other
        (i64.const -1)
      catch_all
        (loop $next
          try (drop (call $deep (i32.const 1) (i64.const 99))) catch_all end
          (br_if $next (local.tee $collections (i32.sub (local.get $collections) (i32.const 1)))))
        (rethrow 0)
      end
    catch $number
    end)

  ;; A clause may name a loop, or the function itself.
  (func (export "labels") (result i64)
    (i64.const 0)
    (loop $again (param i64)
      (global.set $g)
      (if (i64.lt_u (global.get $g) (i64.const 20))
        (then (try_table (catch $number $again) (drop (call $deep (i32.const 3) (global.get $g)))))))
    (try_table (catch $number 0) (drop (call $deep (i32.const 1) (global.get $g))))
    (i64.const -1))

  (func $mixed (export "throw-mixed") (param externref)
    (throw $mixed (i32.const -1) (f32.const 1.5) (v128.const i32x4 1 2 3 4) (local.get 0) (f64.const 2.5)))
  (func (export "payload") (param externref) (result i32 f32 v128 externref f64)
    (try_table (catch $mixed 0)
      (throw_ref (block $any (result exnref) (try_table (catch_all_ref $any) (call $mixed (local.get 0))) (unreachable))))
    (unreachable))

  (func $overflow (call $overflow))
  (func (export "traps-pass") (param i32)
    (block $caught
      (try_table (catch_all $caught)
        (if (local.get 0) (then (call $overflow)))
        (drop (call $deep (i32.div_u (i32.const 1) (local.get 0)) (i64.const 0))))))
)

(assert_return (invoke "registers" (i64.const 1) (i64.const 20) (i64.const 300) (i64.const 40000) (i64.const 500000) (f64.const 6000000))
  (i64.const 6543076))
(assert_return (invoke "stack" (i64.const 2000)) (i64.const 26000))
(assert_return (invoke "stores") (i64.const 2))
(assert_return (invoke "tail") (i64.const 7))
(assert_return (invoke "delegate") (i64.const 8))
(assert_return (invoke "rethrow" (i32.const 2000)) (i64.const 13))
(assert_return (invoke "labels") (i64.const 22))
(assert_return (invoke "payload" (ref.extern 7)) (i32.const -1) (f32.const 1.5) (v128.const i32x4 1 2 3 4) (ref.extern 7) (f64.const 2.5))
(assert_exception (invoke "deep" (i32.const 10000) (i64.const 0)))
(assert_trap (invoke "traps-pass" (i32.const 0)) "integer divide by zero")
(assert_exhaustion (invoke "traps-pass" (i32.const 1)) "call stack exhausted")
(assert_return (invoke "stores") (i64.const 2))
