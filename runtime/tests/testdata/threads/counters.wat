;; Four threads add to counters of three widths, by read-modify-write and by compare-exchange.
(func $child (param i32) (local $i i32) (local $old i64)
  (loop $next
    (drop (i32.atomic.rmw.add (i32.const 256) (i32.const 1)))
    (drop (i32.atomic.rmw16.sub_u (i32.const 260) (i32.const 1)))
    (loop $retry
      (local.set $old (i64.atomic.load (i32.const 264)))
      (br_if $retry (i64.ne (local.get $old)
        (i64.atomic.rmw.cmpxchg (i32.const 264) (local.get $old) (i64.add (local.get $old) (i64.const 0x1_0000_0001))))))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 250_000)))))

(func $main
  (call $spawnAll (i32.const 4))
  (call $join (i32.const 4))
  (call $equal (i32.load (i32.const 256)) (i32.const 1_000_000))
  (call $equal (i32.load (i32.const 260)) (i32.and (i32.const -1_000_000) (i32.const 0xffff)))
  (call $require (i64.eq (i64.load (i32.const 264)) (i64.mul (i64.const 1_000_000) (i64.const 0x1_0000_0001)))))
