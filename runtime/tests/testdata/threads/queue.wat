;; Three producers and three consumers share a one-place queue of plain memory, under
;; a mutex and two condition variables. A lost wake-up hangs, and a lost item shows in the sum.
(global $mutex i32 (i32.const 256))
(global $filled i32 (i32.const 260))
(global $emptied i32 (i32.const 264))
(global $item i32 (i32.const 268))
(global $sum i32 (i32.const 272))

(func $lock
  (if (i32.atomic.rmw.cmpxchg (global.get $mutex) (i32.const 0) (i32.const 1))
    (then (loop $again
      (if (i32.atomic.rmw.xchg (global.get $mutex) (i32.const 2))
        (then
          (drop (memory.atomic.wait32 (global.get $mutex) (i32.const 2) (i64.const -1)))
          (br $again)))))))
(func $unlock
  (if (i32.eq (i32.atomic.rmw.xchg (global.get $mutex) (i32.const 0)) (i32.const 2))
    (then (drop (memory.atomic.notify (global.get $mutex) (i32.const 1))))))
(func $sleep (param $condition i32) (local $seen i32)
  (local.set $seen (i32.atomic.load (local.get $condition)))
  (call $unlock)
  (drop (memory.atomic.wait32 (local.get $condition) (local.get $seen) (i64.const -1)))
  (call $lock))
(func $wake (param $condition i32)
  (drop (i32.atomic.rmw.add (local.get $condition) (i32.const 1)))
  (drop (memory.atomic.notify (local.get $condition) (i32.const 1))))

(func $produce (param $value i32)
  (loop $full (if (i32.load (global.get $item)) (then (call $sleep (global.get $emptied)) (br $full))))
  (i32.store (global.get $item) (local.get $value))
  (call $wake (global.get $filled)))
(func $consume
  (loop $empty (if (i32.eqz (i32.load (global.get $item))) (then (call $sleep (global.get $filled)) (br $empty))))
  (i32.store (global.get $sum) (i32.add (i32.load (global.get $sum)) (i32.load (global.get $item))))
  (i32.store (global.get $item) (i32.const 0))
  (call $wake (global.get $emptied)))

(func $child (param $number i32) (local $i i32)
  (loop $next
    (local.set $i (i32.add (local.get $i) (i32.const 1)))
    (call $lock)
    (if (i32.and (local.get $number) (i32.const 1)) (then (call $consume)) (else (call $produce (local.get $i))))
    (call $unlock)
    (br_if $next (i32.lt_u (local.get $i) (i32.const 2000)))))

(func $main
  (call $spawnAll (i32.const 6))
  (call $join (i32.const 6))
  (call $equal (i32.load (global.get $sum)) (i32.const 6_003_000)))
