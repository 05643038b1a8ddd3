;; What the smallest of C libraries has: a memory with data, a table and a stack pointer.
(module
  (memory (export "memory") 2)
  (data (i32.const 1024) "small")
  (table 2 funcref)
  (elem (i32.const 1) $empty)
  (global (mut i32) (i32.const 65536))
  (func $empty (export "empty")))
