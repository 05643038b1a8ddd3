;; Linked modules share one heap. Those that never allocate or convert still hold
;; references, which must follow their objects when another module collects.
(module $holder
  (global $object (mut anyref) (ref.null any))
  (table $hosts 1 externref)
  (func (export "hold") (param anyref externref)
    (global.set $object (local.get 0))
    (table.set $hosts (i32.const 0) (local.get 1)))
  (func (export "object") (result anyref) (global.get $object))
  (func (export "host") (result externref) (table.get $hosts (i32.const 0))))
(register "holder")
(invoke "hold" (ref.host 1) (ref.extern 2))

(module $maker
  (type $box (struct (field i32)))
  (type $bytes (array i8))
  (import "holder" "hold" (func $hold (param anyref externref)))
  (import "holder" "object" (func $object (result anyref)))
  (import "holder" "host" (func $host (result externref)))
  (func (export "make") (param i32)
    (call $hold (struct.new $box (local.get 0)) (extern.convert_any (struct.new $box (i32.const 100)))))
  (func (export "churn") (local $n i32)
    (loop $again
      (drop (array.new_default $bytes (i32.const 4000)))
      (br_if $again (i32.ne (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 5000)))))
  (func (export "sum") (result i32)
    (i32.add (struct.get $box 0 (ref.cast (ref $box) (call $object)))
             (struct.get $box 0 (ref.cast (ref $box) (any.convert_extern (call $host)))))))
(register "maker")
(invoke "churn")
(assert_return (invoke $holder "object") (ref.host 1))
(assert_return (invoke $holder "host") (ref.extern 2))
(invoke "make" (i32.const 7))
(invoke "churn")
(assert_return (invoke "sum") (i32.const 107))
(assert_return (invoke $holder "object") (ref.struct))

(module
  (import "maker" "churn" (func $churn))
  (func (export "across") (param anyref externref) (result externref anyref)
    (call $churn) (local.get 1) (local.get 0)))
(assert_return (invoke "across" (ref.host 3) (ref.extern 4)) (ref.extern 4) (ref.host 3))
