;; Each command is on one line, and must fail exactly if that line says so.
(module definition $counter (global $n (mut i32) (i32.const 0))
  (func (export "next") (result i32) (global.set $n (i32.add (global.get $n) (i32.const 1))) (global.get $n)))
(invoke "next") ;; fails
(register "counter" $counter) ;; fails
(module instance $first $counter)
(module instance $second $counter)
(assert_return (invoke $first "next") (i32.const 1))
(assert_return (invoke $first "next") (i32.const 2))
(assert_return (invoke $second "next") (i32.const 3)) ;; fails
(assert_return (invoke "next") (i32.const 2))
(module instance $third $absent) ;; fails
(invoke "next") ;; fails
(module definition $invalid (func (result i32))) ;; fails
(module instance $fourth $invalid) ;; fails
(module definition $trapping (func $f unreachable) (start $f))
(module instance $fifth $trapping) ;; fails

(module (type $base (sub (func))) (type $derived (sub $base (func))) (rec (type $grouped (func)) (type (struct)))
  (func $f (export "derived") (type $derived))
  (func (export "grouped") (type $grouped))
  (global (export "constant") (ref $derived) (ref.func $f))
  (global (export "variable") (mut (ref $derived)) (ref.func $f))
  (table (export "table") 1 (ref null $derived))
  (table (export "table64") i64 1 funcref)
  (memory (export "memory64") i64 1)
  (tag (export "tag") (type $derived)))
(register "p")
(module (type $base (sub (func))) (import "p" "derived" (func (type $base))))
(module (import "p" "derived" (func))) ;; fails
(module (import "p" "grouped" (func))) ;; fails
(module (rec (type $t (func)) (type (struct))) (import "p" "grouped" (func (type $t))))
(module (import "p" "constant" (global funcref)))
(module (import "p" "constant" (global externref))) ;; fails
(module (import "p" "variable" (global (mut funcref)))) ;; fails
(module (import "p" "table" (table 1 funcref))) ;; fails
(module (import "p" "table64" (table i64 1 funcref)))
(module (import "p" "table64" (table 1 funcref))) ;; fails
(module (import "p" "memory64" (memory i64 1)))
(module (import "p" "memory64" (memory 1))) ;; fails
(module (type $base (sub (func))) (type $derived (sub $base (func))) (import "p" "tag" (tag (type $derived))))
(module (type $base (sub (func))) (import "p" "tag" (tag (type $base)))) ;; fails
(module (import "spectest" "shared_memory" (memory 1 2 shared)))
(module (import "spectest" "shared_memory" (memory 1 2))) ;; fails
(module (import "spectest" "memory" (memory 1 2 shared))) ;; fails
