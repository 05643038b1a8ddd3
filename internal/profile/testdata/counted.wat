;; version1.profile is of these exact bytes: never edit either file.
(module
  (table funcref (elem $usual $unusual))
  (func $usual)
  (func $unusual)
  (func $choose (param i32)
    (block (block (block (br_table 0 1 2 (local.get 0))))))
  (func $never (call $usual))
  (func (export "_start") (local $i i32)
    (loop $next
      (if (i32.lt_u (local.get $i) (i32.const 10)) (then (call $choose (local.get $i))))
      (call_indirect (i32.ge_u (local.get $i) (i32.const 900)))
      (br_if $next (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 1000))))))
