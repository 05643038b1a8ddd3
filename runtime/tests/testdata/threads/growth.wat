;; Threads race to grow the memory by one to four pages. Each page must go to one of them,
;; zeroed, and the last page that memory.size promises must be there.
(func $child (param $number i32) (local $old i32) (local $pages i32) (local $page i32)
  (local.set $pages (i32.add (local.get $number) (i32.const 1)))
  (loop $next
    (drop (i32.load8_u (i32.sub (i32.shl (memory.size) (i32.const 16)) (i32.const 1))))
    (if (i32.eq (local.tee $old (memory.grow (local.get $pages))) (i32.const -1)) (then (return)))
    (call $require (i32.ge_u (memory.size) (i32.add (local.get $old) (local.get $pages))))
    (local.set $page (local.get $pages))
    (loop $claim
      (local.set $page (i32.sub (local.get $page) (i32.const 1)))
      (call $equal (i32.atomic.rmw.xchg (i32.shl (i32.add (local.get $old) (local.get $page)) (i32.const 16)) (i32.const 1)) (i32.const 0))
      (br_if $claim (local.get $page)))
    (drop (i32.atomic.rmw.add (i32.const 256) (local.get $pages)))
    (br $next)))

(func $main
  (call $spawnAll (i32.const 4))
  (call $join (i32.const 4))
  (call $equal (memory.size) (i32.const 2000))
  (call $equal (i32.load (i32.const 256)) (i32.const 1998))
  ;; Bulk instructions and WASI see pages that another thread added.
  (memory.fill (i32.const 0x7cf_0000) (i32.const 9) (i32.const 0x10000))
  (call $succeed (call $clock_time_get (i32.const 1) (i64.const 0) (i32.const 0x7cf_fff8))))
