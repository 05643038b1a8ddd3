;; What every program here begins with. Each adds $main, and $child for its threads.
;; The prelude owns the first 256 bytes of memory.
(import "wasi" "thread-spawn" (func $thread_spawn (param i32) (result i32)))
(import "wasi_snapshot_preview1" "clock_time_get" (func $clock_time_get (param i32 i64 i32) (result i32)))
(import "wasi_snapshot_preview1" "fd_close" (func $fd_close (param i32) (result i32)))
(import "wasi_snapshot_preview1" "fd_pread" (func $fd_pread (param i32 i32 i32 i64 i32) (result i32)))
(import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "fd_readdir" (func $fd_readdir (param i32 i32 i32 i64 i32) (result i32)))
(import "wasi_snapshot_preview1" "fd_renumber" (func $fd_renumber (param i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "path_open" (func $path_open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "poll_oneoff" (func $poll_oneoff (param i32 i32 i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "proc_exit" (func $proc_exit (param i32)))
(import "wasi_snapshot_preview1" "sched_yield" (func $sched_yield (result i32)))
(import "env" "memory" (memory 2 2000 shared))
(export "memory" (memory 0))

(global $finished i32 (i32.const 0))  ;; counts the threads that have returned from $child
(global $never i32 (i32.const 4))     ;; stays 0, and nobody notifies it
(global $id (mut i32) (i32.const 0))  ;; of this thread

(func $require (param i32) (if (i32.eqz (local.get 0)) (then unreachable)))
(func $equal (param i32 i32) (call $require (i32.eq (local.get 0) (local.get 1))))
(func $succeed (param $errno i32) (call $equal (local.get $errno) (i32.const 0)))

;; $scratch is 256 bytes of the second page, for each of 256 consecutive threads.
(func $scratch (result i32)
  (i32.add (i32.const 0x10000) (i32.shl (i32.and (global.get $id) (i32.const 255)) (i32.const 8))))

;; $vector returns an iovec for $size bytes at $scratch + 16. A count may go at $scratch + 8.
(func $vector (param $size i32) (result i32)
  (i32.store (call $scratch) (i32.add (call $scratch) (i32.const 16)))
  (i32.store offset=4 (call $scratch) (local.get $size))
  (call $scratch))
(func $count (result i32) (i32.add (call $scratch) (i32.const 8)))

(func $put (param $fd i32) (param $byte i32)
  (i32.store8 offset=16 (call $scratch) (local.get $byte))
  (call $succeed (call $fd_write (local.get $fd) (call $vector (i32.const 1)) (i32.const 1) (call $count))))
(func $get (result i32)
  (call $succeed (call $fd_read (i32.const 0) (call $vector (i32.const 1)) (i32.const 1) (call $count)))
  (i32.load8_u offset=16 (call $scratch)))

;; $open returns a descriptor, or a negated error number.
(func $open (param $directory i32) (param $path i32) (param $size i32) (param $oflags i32) (param $rights i64) (result i32)
  (local $errno i32)
  (local.set $errno (call $path_open (local.get $directory) (i32.const 1) (local.get $path) (local.get $size)
    (local.get $oflags) (local.get $rights) (i64.const 0) (i32.const 0) (call $count)))
  (select (i32.sub (i32.const 0) (local.get $errno)) (i32.load (call $count)) (local.get $errno)))

(func $now (result i64)
  (call $succeed (call $clock_time_get (i32.const 1) (i64.const 0) (call $count)))
  (i64.load (call $count)))

(func $spawn (param $argument i32)
  (call $require (i32.gt_s (call $thread_spawn (local.get $argument)) (i32.const 0))))
;; $spawnAll gives the threads the arguments 0 to $n - 1.
(func $spawnAll (param $n i32) (local $i i32)
  (loop $next
    (call $spawn (local.get $i))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

(func $signal (param $counter i32)
  (drop (i32.atomic.rmw.add (local.get $counter) (i32.const 1)))
  (drop (memory.atomic.notify (local.get $counter) (i32.const -1))))
(func $await (param $counter i32) (param $least i32) (local $seen i32)
  (loop $again
    (if (i32.lt_u (local.tee $seen (i32.atomic.load (local.get $counter))) (local.get $least))
      (then
        (drop (memory.atomic.wait32 (local.get $counter) (local.get $seen) (i64.const -1)))
        (br $again)))))
(func $join (param $n i32) (call $await (global.get $finished) (local.get $n)))

(func $thread (export "wasi_thread_start") (param $id i32) (param $argument i32)
  (global.set $id (local.get $id))
  (call $child (local.get $argument))
  (call $signal (global.get $finished)))

(func $begin (export "_start")
  (call $main)
  (call $put (i32.const 1) (i32.const 0x2e))) ;; a full stop
