;; Binary trees: allocation and collection. One tree stays alive throughout, while
;; many others, from small to nearly as large, are built, counted and dropped.
;; Prints a checksum of their sizes.
(module
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)

  (type $node (struct (field $left (ref null $node)) (field $right (ref null $node))))

  (global $minDepth i32 (i32.const 4))
  (global $maxDepth i32 (i32.const 19))

  (func $build (param $depth i32) (result (ref $node))
    (if (result (ref $node)) (local.get $depth)
      (then
        (struct.new $node
          (call $build (i32.sub (local.get $depth) (i32.const 1)))
          (call $build (i32.sub (local.get $depth) (i32.const 1)))))
      (else (struct.new_default $node))))

  (func $count (param $tree (ref null $node)) (result i32)
    (if (result i32) (ref.is_null (struct.get $node $left (local.get $tree)))
      (then (i32.const 1))
      (else
        (i32.add
          (i32.add
            (call $count (struct.get $node $left (local.get $tree)))
            (call $count (struct.get $node $right (local.get $tree))))
          (i32.const 1)))))

  (func $mix (param $sum i32) (param $value i32) (result i32)
    (i32.add (i32.mul (local.get $sum) (i32.const 31)) (local.get $value)))

  (func (export "_start")
    (local $kept (ref null $node)) (local $depth i32) (local $trees i32) (local $sum i32)
    (local.set $sum (call $count (call $build (i32.add (global.get $maxDepth) (i32.const 1)))))
    (local.set $kept (call $build (global.get $maxDepth)))
    (local.set $depth (global.get $minDepth))
    (loop $depths
      (local.set $trees
        (i32.shl (i32.const 1) (i32.add (i32.sub (global.get $maxDepth) (local.get $depth)) (global.get $minDepth))))
      (loop $each
        (local.set $sum (call $mix (local.get $sum) (call $count (call $build (local.get $depth)))))
        (br_if $each (local.tee $trees (i32.sub (local.get $trees) (i32.const 1)))))
      (br_if $depths
        (i32.le_u (local.tee $depth (i32.add (local.get $depth) (i32.const 2))) (global.get $maxDepth))))
    (call $print (call $mix (local.get $sum) (call $count (local.get $kept)))))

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
