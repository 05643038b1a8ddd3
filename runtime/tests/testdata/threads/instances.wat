;; Each thread has its own globals, tables and segments, and runs the start function and
;; the active data segments before its parent goes on. Threads spawn threads.
(global $own (mut i32) (i32.const 5))
(table $table 1 funcref)
(elem (i32.const 0) $first)
(elem $passive func $second)
(data $bytes "\2a")
(data (i32.const 300) "\07")
(func $first (result i32) (global.get $own))
(func $second (result i32) (i32.sub (i32.const 0) (global.get $own)))

(func $instantiated
  (global.set $own (i32.add (global.get $own) (i32.const 1)))
  (drop (i32.atomic.rmw.add (i32.const 256) (i32.const 1))))
(start $instantiated)

(func $child (param $depth i32) (local $before i32) (local $id i32)
  (call $equal (call_indirect (result i32) (i32.const 0)) (i32.const 6))
  (call $equal (table.grow (ref.null func) (i32.const 1)) (i32.const 1))
  (global.set $own (i32.add (local.get $depth) (i32.const 100)))
  (table.init $passive (i32.const 0) (i32.const 0) (i32.const 1))
  (elem.drop $passive)
  (memory.init $bytes (call $scratch) (i32.const 0) (i32.const 1))
  (data.drop $bytes)
  (if (local.get $depth)
    (then
      (local.set $before (i32.atomic.load (i32.const 256)))
      (i32.store8 (i32.const 300) (i32.const 0))
      (local.set $id (call $thread_spawn (i32.sub (local.get $depth) (i32.const 1))))
      (call $require (i32.gt_u (i32.atomic.load (i32.const 256)) (local.get $before)))
      (call $join (local.get $depth))
      (call $equal (i32.load8_u (i32.const 300)) (i32.const 7))
      (call $equal (i32.load (i32.const 260)) (local.get $id))
      (call $require (i32.ne (local.get $id) (global.get $id)))))
  (i32.store (i32.const 260) (global.get $id))
  (call $equal (call_indirect (result i32) (i32.const 0)) (i32.sub (i32.const -100) (local.get $depth))))

(func $main
  (call $child (i32.const 5))
  (call $equal (i32.load (i32.const 256)) (i32.const 6)))
