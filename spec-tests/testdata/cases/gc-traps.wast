;; The stack runs out in the slow path of an allocation, and the heap is sound afterwards.
(module
  (type $node (struct (field (mut (ref null $node))) (field i32)))
  (type $filler (array (mut i32)))
  (global $list (mut (ref null $node)) (ref.null $node))
  (global $length (mut i32) (i32.const 0))
  (global $depth (mut i32) (i32.const 0))
  (global $deepest (mut i32) (i32.const -1))

  (func $extend (export "extend")
    (global.set $list (struct.new $node (global.get $list) (global.get $length)))
    (global.set $length (i32.add (global.get $length) (i32.const 1))))
  ;; Once the stack's size is known, its last levels allocate enough to collect.
  (func $descend
    (global.set $depth (i32.add (global.get $depth) (i32.const 1)))
    (if (i32.gt_u (global.get $depth) (global.get $deepest))
      (then (call $extend) (drop (array.new_default $filler (i32.const 8000000)))))
    (call $descend)
    (global.set $depth (i32.const 0)))
  (func (export "overflow") (global.set $depth (i32.const 0)) (call $descend))
  (func (export "aim") (param i32) (global.set $deepest (i32.sub (global.get $depth) (local.get 0))))
  (func (export "sound") (result i32) (local $node (ref null $node)) (local $n i32)
    (drop (array.new $filler (i32.const -2) (i32.const 400000)))
    (local.set $node (global.get $list))
    (local.set $n (global.get $length))
    (loop $each
      (local.set $n (i32.sub (local.get $n) (i32.const 1)))
      (if (i32.ne (struct.get $node 1 (local.get $node)) (local.get $n)) (then (return (i32.const 0))))
      (local.set $node (struct.get $node 0 (local.get $node)))
      (br_if $each (local.get $n)))
    (ref.is_null (local.get $node))))

(assert_exhaustion (invoke "overflow") "call stack exhausted")
(invoke "extend")
(invoke "extend")
(invoke "aim" (i32.const 8))
(assert_exhaustion (invoke "overflow") "call stack exhausted")
(assert_return (invoke "sound") (i32.const 1))

;; An exception keeps its payload alive, in flight and when it is held.
(module
  (type $cell (struct (field i32)))
  (type $filler (array (mut i32)))
  (type $pocket (struct (field exnref)))
  (tag $tag (param i64 (ref $cell) f32 v128 (ref $cell)))
  (func $churn (local $n i32)
    (loop $more
      (drop (array.new $filler (i32.const -2) (i32.const 8000)))
      (drop (array.new $filler (i32.const -2) (i32.const 9000)))
      (br_if $more (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 300)))))
  (func $throw
    (throw $tag (i64.const 0x1ffff0) (struct.new $cell (i32.const 1)) (f32.const 2) (v128.const i64x2 3 4) (struct.new $cell (i32.const 5))))
  (func (export "held") (result i64 i32 f32 v128 i32) (local $pocket (ref $pocket)) (local $last i32) (local $v v128) (local $f f32)
    (local.set $pocket (struct.new $pocket
      (block $caught (result exnref) (try_table (catch_all_ref $caught) (call $throw)) (unreachable))))
    (call $churn)
    (block $caught (result i64 (ref $cell) f32 v128 (ref $cell))
      (try_table (catch $tag $caught) (throw_ref (struct.get $pocket 0 (local.get $pocket))))
      (unreachable))
    (call $churn)
    (local.set $last (struct.get $cell 0)) (local.set $v) (local.set $f)
    (struct.get $cell 0) (local.get $f) (local.get $v) (local.get $last)))
(assert_return (invoke "held") (i64.const 0x1ffff0) (i32.const 1) (f32.const 2) (v128.const i64x2 3 4) (i32.const 5))
