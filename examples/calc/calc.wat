;; A library with an import, a memory and a global. ../README.md shows how to link it.
(module
  (import "env" "report" (func $report (param i32)))
  (memory (export "memory") 1)
  (global $divisions (export "divisions") (mut i32) (i32.const 0))

  (func (export "divide") (param $x i32) (param $y i32) (result i32 i32)
    (global.set $divisions (i32.add (global.get $divisions) (i32.const 1)))
    (i32.div_s (local.get $x) (local.get $y))
    (i32.rem_s (local.get $x) (local.get $y)))

  ;; Adds up bytes of the memory, and reports each running total.
  (func (export "sum") (param $at i32) (param $count i32) (result i32)
    (local $total i32)
    (loop $next
      (if (local.get $count)
        (then
          (local.set $total (i32.add (local.get $total) (i32.load8_u (local.get $at))))
          (call $report (local.get $total))
          (local.set $at (i32.add (local.get $at) (i32.const 1)))
          (local.set $count (i32.sub (local.get $count) (i32.const 1)))
          (br $next))))
    (local.get $total)))
