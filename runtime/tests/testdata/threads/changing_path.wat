;; One thread keeps turning "..x/file" into "..\0/file", which the kernel would read as "..".
;; Only the file inside the grant, which holds "i", may ever open.
(func $child (param i32)
  (loop $next
    (i32.atomic.store8 (i32.const 514) (i32.const 0))
    (i32.atomic.store8 (i32.const 514) (i32.const 0x78))
    (br $next)))

(func $main (local $fd i32) (local $opened i32) (local $refused i32)
  (i64.store (i32.const 512) (i64.const 0x656c_6966_2f78_2e2e))
  (call $spawn (i32.const 0))
  (loop $next
    (if (i32.gt_s (local.tee $fd (call $open (i32.const 3) (i32.const 512) (i32.const 8) (i32.const 0) (i64.const 2))) (i32.const 0))
      (then
        (call $succeed (call $fd_read (local.get $fd) (call $vector (i32.const 1)) (i32.const 1) (call $count)))
        (call $equal (i32.load8_u offset=16 (call $scratch)) (i32.const 0x69))
        (call $succeed (call $fd_close (local.get $fd)))
        (local.set $opened (i32.add (local.get $opened) (i32.const 1))))
      (else
        (call $equal (local.get $fd) (i32.const -28))
        (local.set $refused (i32.add (local.get $refused) (i32.const 1)))))
    (br_if $next (i32.lt_u (local.get $opened) (i32.const 10_000)))
    (br_if $next (i32.lt_u (local.get $refused) (i32.const 10_000)))))
