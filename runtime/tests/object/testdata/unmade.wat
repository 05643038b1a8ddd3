;; Its start function has C decide whether the instance is made, once it holds something of every kind.
(module
  (type $bytes (array i8))
  (import "env" "proceed" (func $proceed (param anyref)))
  (memory 1) (memory i64 1 2)
  (table 1 anyref)
  (elem (table 0) (i32.const 0) anyref (item (array.new_default $bytes (i32.const 8))))
  (func $start (call $proceed (table.get 0 (i32.const 0))))
  (start $start))
