;; Exceptions: the first is caught, and its message printed. Nothing catches the
;; second, which is reported like a trap, with status 134.
;;
;;   ingot run examples/exception.wat
(module
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 16) "cannot divide by zero\n")

  ;; It carries the address and the length of a message.
  (tag $error (param i32 i32))

  (func $divide (param $a i32) (param $b i32) (result i32)
    (if (i32.eqz (local.get $b)) (then (throw $error (i32.const 16) (i32.const 22))))
    (i32.div_u (local.get $a) (local.get $b)))

  (func $print (param $address i32) (param $length i32)
    (i32.store (i32.const 0) (local.get $address))
    (i32.store (i32.const 4) (local.get $length))
    (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))

  (func (export "_start")
    (call $print
      (block $caught (result i32 i32)
        (try_table (catch $error $caught)
          (drop (call $divide (i32.const 1) (i32.const 0))))
        (return)))
    (drop (call $divide (i32.const 2) (i32.const 0)))))
