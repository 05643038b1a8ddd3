;; Running out of stack inside wait, notify or growth must leave no lock held.
(module
  (memory 1 2 shared)
  (func $wait (export "wait") (drop (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const 0))) (call $wait) (nop))
  (func $notify (export "notify") (drop (memory.atomic.notify (i32.const 0) (i32.const 1))) (call $notify) (nop))
  (func $grow (export "grow") (drop (memory.grow (i32.const 0))) (call $grow) (nop))
  (func (export "after") (result i32 i32 i32)
    (memory.atomic.wait64 (i32.const 0) (i64.const 0) (i64.const 1000))
    (memory.atomic.notify (i32.const 0) (i32.const 1))
    (memory.grow (i32.const 1))))
(assert_exhaustion (invoke "wait") "call stack exhausted")
(assert_exhaustion (invoke "notify") "call stack exhausted")
(assert_exhaustion (invoke "grow") "call stack exhausted")
(assert_return (invoke "after") (i32.const 2) (i32.const 0) (i32.const 1))
