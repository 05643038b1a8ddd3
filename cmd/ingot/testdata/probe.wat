;; Prints what it was given: its arguments, its environment and the names of its
;; directories, each followed by a NUL and each group by "|". Then it copies a
;; little of standard input, and exits with the number of arguments past the first.
(module
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $args_sizes_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "args_get" (func $args_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "environ_sizes_get" (func $environ_sizes_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "environ_get" (func $environ_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_prestat_get" (func $fd_prestat_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_prestat_dir_name" (func $fd_prestat_dir_name (param i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $proc_exit (param i32)))
  (memory (export "memory") 2)

  ;; 0: an iovec. 8: a byte count. 16: a count, then a size. 32: "|" and a NUL.
  (data (i32.const 32) "|\00")
  (global $pointers i32 (i32.const 1024))
  (global $text i32 (i32.const 8192))

  (func $point (param $address i32) (param $size i32)
    (i32.store (i32.const 0) (local.get $address))
    (i32.store (i32.const 4) (local.get $size)))

  (func $print (param $address i32) (param $size i32)
    (call $point (local.get $address) (local.get $size))
    (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))

  (func $print_group
    (call $print (global.get $text) (i32.load (i32.const 20)))
    (call $print (i32.const 32) (i32.const 1)))

  (func $print_dirs (local $fd i32)
    (local.set $fd (i32.const 3))
    (block $done
      (loop $next
        (br_if $done (call $fd_prestat_get (local.get $fd) (i32.const 16)))
        (drop (call $fd_prestat_dir_name (local.get $fd) (global.get $text) (i32.load (i32.const 20))))
        (call $print (global.get $text) (i32.load (i32.const 20)))
        (call $print (i32.const 33) (i32.const 1))
        (local.set $fd (i32.add (local.get $fd) (i32.const 1)))
        (br $next)))
    (call $print (i32.const 32) (i32.const 1)))

  (func $main (export "_start") (local $argc i32)
    (drop (call $args_sizes_get (i32.const 16) (i32.const 20)))
    (local.set $argc (i32.load (i32.const 16)))
    (drop (call $args_get (global.get $pointers) (global.get $text)))
    (call $print_group)

    (drop (call $environ_sizes_get (i32.const 16) (i32.const 20)))
    (drop (call $environ_get (global.get $pointers) (global.get $text)))
    (call $print_group)

    (call $print_dirs)

    (call $point (global.get $text) (i32.const 1024))
    (drop (call $fd_read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
    (call $print (global.get $text) (i32.load (i32.const 8)))

    (call $proc_exit (i32.sub (local.get $argc) (i32.const 1)))))
