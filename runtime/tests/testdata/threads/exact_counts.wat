;; Waits time out while notifies arrive. Those that report a wake-up must be as many as were counted.
(func $child (param $number i32) (local $i i32) (local $result i32)
  (loop $next
    (local.set $result (memory.atomic.wait32 (i32.const 256) (i32.const 0) (i64.const 1000)))
    (drop (i32.atomic.rmw.add (i32.add (i32.const 512) (i32.shl (local.get $result) (i32.const 2))) (i32.const 1)))
    (br_if $next (i32.eqz (i32.atomic.load (i32.const 260))))))

(func $main (local $woken i32) (local $round i32) (local $now i32)
  (call $spawnAll (i32.const 4))
  (loop $next
    (local.set $round (i32.add (local.get $round) (i32.const 1)))
    (drop (memory.atomic.wait32 (global.get $never) (i32.const 0) (i64.extend_i32_u (i32.and (local.get $round) (i32.const 15)))))
    (call $require (i32.le_u (local.tee $now (memory.atomic.notify (i32.const 256) (i32.const 2))) (i32.const 2)))
    (local.set $woken (i32.add (local.get $woken) (local.get $now)))
    (br_if $next (i32.lt_u (local.get $woken) (i32.const 3000)))
    (br_if $next (i32.eqz (i32.atomic.load (i32.const 520)))))
  (i32.atomic.store (i32.const 260) (i32.const 1))
  (call $join (i32.const 4))
  (call $equal (i32.load (i32.const 512)) (local.get $woken))
  (call $equal (i32.load (i32.const 516)) (i32.const 0)))
