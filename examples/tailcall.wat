;; Two functions that call each other a hundred million times, in constant stack.
;; With call in place of return_call, the stack would be exhausted.
;;
;;   ingot run examples/tailcall.wat; echo $?    # 1, as the number is even
(module
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)

  (func $isEven (param $n i32) (result i32)
    (if (i32.eqz (local.get $n)) (then (return (i32.const 1))))
    (return_call $isOdd (i32.sub (local.get $n) (i32.const 1))))

  (func $isOdd (param $n i32) (result i32)
    (if (i32.eqz (local.get $n)) (then (return (i32.const 0))))
    (return_call $isEven (i32.sub (local.get $n) (i32.const 1))))

  (func (export "_start")
    (call $exit (call $isEven (i32.const 100_000_000)))))
