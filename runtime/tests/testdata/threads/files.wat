;; Each thread keeps making, reading back, listing and closing a file of its own, so
;; descriptor numbers pass from thread to thread. It must never meet another's bytes.
(func $child (param $number i32) (local $i i32) (local $fd i32) (local $name i32) (local $stamp i32) (local $list i32)
  (i32.store8 (local.tee $name (i32.add (call $scratch) (i32.const 64))) (i32.add (local.get $number) (i32.const 0x61)))
  (local.set $list (i32.add (i32.const 0x1000) (i32.shl (local.get $number) (i32.const 10))))
  (loop $next
    (call $require (i32.gt_s (local.tee $fd (call $open (i32.const 3) (local.get $name) (i32.const 1) (i32.const 1) (i64.const 0x42))) (i32.const 0)))
    (i32.store offset=16 (call $scratch) (local.tee $stamp (i32.add (i32.shl (local.get $i) (i32.const 8)) (local.get $number))))
    (call $succeed (call $fd_write (local.get $fd) (call $vector (i32.const 4)) (i32.const 1) (call $count)))
    (i32.store offset=16 (call $scratch) (i32.const -1))
    (call $succeed (call $fd_pread (local.get $fd) (call $vector (i32.const 8)) (i32.const 1) (i64.const 0) (call $count)))
    (call $equal (i32.load (call $count)) (i32.const 4))
    (call $equal (i32.load offset=16 (call $scratch)) (local.get $stamp))
    (call $succeed (call $fd_close (local.get $fd)))
    (if (i32.eqz (local.get $i)) (then (call $signal (i32.const 256)) (call $await (i32.const 256) (i32.const 4))))
    ;; Six records of 24 bytes, and the names ".", ".." and "a" to "d".
    (call $succeed (call $fd_readdir (i32.const 3) (local.get $list) (i32.const 1024) (i64.const 0) (call $count)))
    (call $equal (i32.load (call $count)) (i32.const 151))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 2000)))))

(func $main
  (call $spawnAll (i32.const 4))
  (call $join (i32.const 4)))
