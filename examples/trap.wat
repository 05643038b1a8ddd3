;; A load past the end of memory. The executable names the cause and the
;; function, and exits with status 134.
;;
;;   ingot run examples/trap.wat
(module
  (memory (export "memory") 1)

  (func $peek (param $address i32) (result i32)
    (i32.load (local.get $address)))

  (func (export "_start")
    (drop (call $peek (i32.const 65536)))))
