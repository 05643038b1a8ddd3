;; A heap that turns over: 1,024 lists of 256 cells stay alive, and lists chosen at random are
;; replaced until 100 times as many cells have been allocated. Cells live long enough to leave
;; any nursery. Prints the bytes in the live cells' fields, with 4 for a reference, and a checksum.
(module
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)

  (type $cell (struct (field $next (ref null $cell)) (field $key i32) (field f64 f64 f64 i32)))
  (type $lists (array (mut (ref null $cell))))

  (global $lists i32 (i32.const 1024))
  (global $length i32 (i32.const 256))
  (global $cellBytes i32 (i32.const 36))
  (global $turnover i32 (i32.const 100))

  (func $build (param $key i32) (result (ref null $cell))
    (local $list (ref null $cell)) (local $i i32)
    (loop $each
      (local.set $list
        (struct.new $cell (local.get $list) (i32.add (local.get $key) (local.get $i))
          (f64.const 1) (f64.const 2) (f64.const 3) (local.get $i)))
      (br_if $each (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (global.get $length))))
    (local.get $list))

  (func (export "_start")
    (local $all (ref $lists)) (local $at (ref null $cell))
    (local $i i32) (local $noise i32) (local $cells i32) (local $sum i32)
    (local.set $all (array.new_default $lists (global.get $lists)))
    (loop $replace
      (local.set $noise (i32.add (i32.mul (local.get $noise) (i32.const 1664525)) (i32.const 1013904223)))
      (array.set $lists (local.get $all)
        (select (local.get $i) (i32.rem_u (i32.shr_u (local.get $noise) (i32.const 8)) (global.get $lists))
          (i32.lt_u (local.get $i) (global.get $lists)))
        (call $build (local.get $noise)))
      (br_if $replace
        (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.mul (global.get $lists) (global.get $turnover)))))

    (local.set $i (global.get $lists))
    (loop $eachList
      (local.set $at (array.get $lists (local.get $all) (local.tee $i (i32.sub (local.get $i) (i32.const 1)))))
      (loop $eachCell
        (local.set $cells (i32.add (local.get $cells) (i32.const 1)))
        (local.set $sum (i32.add (i32.mul (local.get $sum) (i32.const 31)) (struct.get $cell $key (local.get $at))))
        (br_if $eachCell (i32.eqz (ref.is_null (local.tee $at (struct.get $cell $next (local.get $at)))))))
      (br_if $eachList (local.get $i)))
    (call $print (i32.mul (local.get $cells) (global.get $cellBytes)))
    (call $print (local.get $sum)))

  ;; Writes a number and a newline, which end at address 32.
  (func $print (param $n i32)
    (local $at i32)
    (i32.store8 (local.tee $at (i32.const 31)) (i32.const 10))
    (loop $digits
      (i32.store8
        (local.tee $at (i32.sub (local.get $at) (i32.const 1)))
        (i32.add (i32.const 48) (i32.rem_u (local.get $n) (i32.const 10))))
      (br_if $digits (local.tee $n (i32.div_u (local.get $n) (i32.const 10)))))
    (i32.store (i32.const 0) (local.get $at))
    (i32.store (i32.const 4) (i32.sub (i32.const 32) (local.get $at)))
    (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))))
