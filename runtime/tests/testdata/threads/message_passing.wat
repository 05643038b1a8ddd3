;; A writer stores plain data and then an atomic flag. A reader that sees the flag must see the
;; data, so neither the processor nor the compiler may read it early or write it late.
(global $rounds i32 (i32.const 2_000_000))

(func $child (param i32) (local $i i32)
  (loop $next
    (i32.store (i32.const 1024) (local.tee $i (i32.add (local.get $i) (i32.const 1))))
    (i32.atomic.store (i32.const 2048) (local.get $i))
    (br_if $next (i32.lt_u (local.get $i) (global.get $rounds)))))

(func $main (local $flag i32) (local $early i32)
  (call $spawn (i32.const 0))
  (loop $next
    (local.set $early (i32.load (i32.const 1024)))
    (local.set $flag (i32.atomic.load (i32.const 2048)))
    (br_if $next (i32.eqz (i32.or (local.get $early) (local.get $flag))))
    (if (i32.lt_u (i32.load (i32.const 1024)) (local.get $flag)) (then unreachable))
    (br_if $next (i32.lt_u (local.get $flag) (global.get $rounds)))))
