;; Each of two threads stores 1, 2, 3... to its own word, and after each store logs the
;; other's. If the first's round i missed the second's store j, then round j must see store i.
;; A busy machine may run them one after the other, so this repeats until they have overlapped.
(global $rounds i32 (i32.const 500_000))
(func $log (param $thread i32) (param $round i32) (result i32)
  (i32.add (i32.const 0x20000)
    (i32.shl (i32.add (i32.shl (local.get $thread) (i32.const 19)) (local.get $round)) (i32.const 2))))

(func $child (param $me i32) (local $i i32) (local $own i32)
  (local.set $own (i32.add (i32.const 1024) (i32.shl (local.get $me) (i32.const 8))))
  (drop (i32.atomic.rmw.add (i32.const 256) (i32.const 1)))
  (loop $ready (br_if $ready (i32.lt_u (i32.atomic.load (i32.const 256)) (i32.const 2))))
  (loop $next
    (local.get $own) (local.tee $i (i32.add (local.get $i) (i32.const 1))) i32.atomic.store
    (i32.store (call $log (local.get $me) (local.get $i)) (i32.atomic.load (i32.xor (local.get $own) (i32.const 256))))
    (br_if $next (i32.lt_u (local.get $i) (global.get $rounds)))))

;; $attempt returns how often the first thread saw the second move on.
(func $attempt (result i32) (local $i i32) (local $missed i32) (local $moves i32)
  (memory.fill (i32.const 0) (i32.const 0) (i32.const 2048))
  (call $spawnAll (i32.const 2))
  (call $join (i32.const 2))
  (loop $next
    (local.set $i (i32.add (local.get $i) (i32.const 1)))
    (local.set $moves (i32.add (local.get $moves)
      (i32.ne (local.get $missed) (local.tee $missed (i32.add (i32.load (call $log (i32.const 0) (local.get $i))) (i32.const 1))))))
    (if (i32.le_u (local.get $missed) (global.get $rounds))
      (then (call $require (i32.ge_u (i32.load (call $log (i32.const 1) (local.get $missed))) (local.get $i)))))
    (br_if $next (i32.lt_u (local.get $i) (global.get $rounds))))
  (local.get $moves))

(func $main (local $attempts i32) (local $moves i32)
  (drop (memory.grow (i32.const 64)))
  (loop $again
    (br_if $again (i32.and
      (i32.lt_u (local.tee $moves (i32.add (local.get $moves) (call $attempt))) (i32.const 5000))
      (i32.lt_u (local.tee $attempts (i32.add (local.get $attempts) (i32.const 1))) (i32.const 100))))))
