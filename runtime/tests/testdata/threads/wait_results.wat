(func $child (param i32)
  (call $equal (memory.atomic.wait64 (i32.const 256) (i64.const 0x1_0000_0007) (i64.const 0x7fff_ffff_ffff_ffff)) (i32.const 0)))

(func $main (local $start i64)
  (i64.store (i32.const 256) (i64.const 0x1_0000_0007))
  (call $equal (memory.atomic.wait32 (i32.const 256) (i32.const 8) (i64.const -1)) (i32.const 1))
  (call $equal (memory.atomic.wait64 (i32.const 256) (i64.const 7) (i64.const -1)) (i32.const 1))
  (call $equal (memory.atomic.wait32 (i32.const 256) (i32.const 7) (i64.const 0)) (i32.const 2))
  (local.set $start (call $now))
  (call $equal (memory.atomic.wait64 (i32.const 256) (i64.const 0x1_0000_0007) (i64.const 20_000_000)) (i32.const 2))
  (call $require (i64.ge_u (i64.sub (call $now) (local.get $start)) (i64.const 20_000_000)))
  (call $equal (memory.atomic.notify (i32.const 256) (i32.const -1)) (i32.const 0))

  ;; Neither a count of 0 nor the other half of the word wakes a waiter.
  (call $spawn (i32.const 0))
  (loop $again
    (drop (memory.atomic.wait32 (global.get $never) (i32.const 0) (i64.const 2_000_000)))
    (call $equal (memory.atomic.notify (i32.const 256) (i32.const 0)) (i32.const 0))
    (call $equal (memory.atomic.notify (i32.const 260) (i32.const 1)) (i32.const 0))
    (br_if $again (i32.eqz (memory.atomic.notify (i32.const 256) (i32.const 1)))))
  (call $join (i32.const 1)))
