;; One thread keeps renumbering the writable grant (3) and the read-only one (4) over
;; descriptor 5, while another creates "n" through it. The test looks for that file.
(func $reopen (param $grant i32) (result i32)
  (call $open (local.get $grant) (i32.const 512) (i32.const 1) (i32.const 2) (i64.const 0)))

(func $child (param i32)
  (loop $next
    (call $succeed (call $fd_renumber (call $reopen (i32.const 4)) (i32.const 5)))
    (call $succeed (call $fd_renumber (call $reopen (i32.const 3)) (i32.const 5)))
    (br $next)))

(func $main (local $fd i32) (local $opened i32) (local $refused i32)
  (i32.store16 (i32.const 512) (i32.const 0x6e2e))
  (call $equal (call $reopen (i32.const 3)) (i32.const 5))
  (call $spawn (i32.const 0))
  (loop $next
    (if (i32.gt_s (local.tee $fd (call $open (i32.const 5) (i32.const 513) (i32.const 1) (i32.const 1) (i64.const 0x40))) (i32.const 0))
      (then
        (call $succeed (call $fd_close (local.get $fd)))
        (local.set $opened (i32.add (local.get $opened) (i32.const 1))))
      (else
        (call $equal (local.get $fd) (i32.const -69))
        (local.set $refused (i32.add (local.get $refused) (i32.const 1)))))
    (br_if $next (i32.lt_u (local.get $opened) (i32.const 10_000)))
    (br_if $next (i32.lt_u (local.get $refused) (i32.const 10_000)))))
