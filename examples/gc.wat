;; Garbage collection: builds a list of 1 to 10 a million times, and sums the last one.
;; The lists come to 160 MB, and the collector keeps them within the limit.
;;
;;   ingot run --max-memory 1M examples/gc.wat; echo $?    # 55
(module
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)

  (type $list (struct (field $head i32) (field $tail (ref null $list))))

  (func $upTo (param $n i32) (result (ref null $list))
    (if (i32.eqz (local.get $n)) (then (return (ref.null $list))))
    (struct.new $list (local.get $n) (call $upTo (i32.sub (local.get $n) (i32.const 1)))))

  (func $sum (param $list (ref null $list)) (result i32)
    (if (ref.is_null (local.get $list)) (then (return (i32.const 0))))
    (i32.add (struct.get $list $head (local.get $list)) (call $sum (struct.get $list $tail (local.get $list)))))

  (func (export "_start")
    (local $last (ref null $list)) (local $built i32)
    (loop $again
      (local.set $last (call $upTo (i32.const 10)))
      (br_if $again (i32.lt_u (local.tee $built (i32.add (local.get $built) (i32.const 1))) (i32.const 1_000_000))))
    (call $exit (call $sum (local.get $last)))))
