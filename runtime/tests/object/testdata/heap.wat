;; Objects that cross to C by handle. Its externrefs are plain pointers.
(module
  (type $node (sub (struct (field $value (mut i32)) (field $next (ref null $node)))))
  (type $named (sub $node (struct (field (mut i32)) (field (ref null $node)) (field externref))))
  (type $bytes (array (mut i8)))
  (import "env" "visit" (func $visit (param (ref $node) i32) (result (ref $node))))
  (tag $failure (export "failure") (param anyref))
  (global $kept (export "kept") (mut (ref null $node)) (ref.null none))
  (global (export "origin") (ref $node) (struct.new $node (i32.const 77) (ref.null none)))
  (global (export "owner") (mut externref) (ref.null extern))
  (table $shelf 2 anyref)
  (elem $spare anyref (item (array.new_default $bytes (i32.const 3))))

  (func $cons (export "cons") (param i32 (ref null $node)) (result (ref $node)) (struct.new $node (local.get 0) (local.get 1)))
  (func (export "name") (param i32 (ref extern)) (result (ref $named)) (struct.new $named (local.get 0) (ref.null none) (local.get 1)))
  (func (export "name_of") (param (ref $named)) (result externref) (struct.get $named 2 (local.get 0)))
  (func (export "split") (param (ref $node)) (result i32 (ref null $node))
    (struct.get $node $value (local.get 0)) (struct.get $node $next (local.get 0)))
  (func $sum (export "sum") (param $list (ref null $node)) (result i32) (local $total i32)
    (block $end (loop $next
      (local.set $total (i32.add (struct.get $node $value (br_on_null $end (local.get $list))) (local.get $total)))
      (local.set $list (struct.get $node $next (local.get $list)))
      (br $next)))
    (local.get $total))
  (func (export "sum_kept") (result i32) (call $sum (global.get $kept)))
  (func (export "same") (param eqref eqref) (result i32) (ref.eq (local.get 0) (local.get 1)))
  (func (export "small") (param i32) (result (ref i31)) (ref.i31 (local.get 0)))
  (func (export "small_value") (param (ref i31)) (result i32) (i31.get_s (local.get 0)))
  (func (export "bytes") (param i32) (result (ref $bytes)) (array.new $bytes (i32.const 1) (local.get 0)))
  (func (export "length") (param (ref array)) (result i32) (array.len (local.get 0)))
  (func (export "nothing") (param nullref nullexternref))
  (func (export "shelve") (param anyref) (table.set $shelf (i32.const 1) (local.get 0)) (table.init $shelf $spare (i32.const 0) (i32.const 0) (i32.const 1)))
  (func (export "as_node") (result (ref $node)) (ref.cast (ref $node) (table.get $shelf (i32.const 1))))

  ;; The last references come to C's stack on both targets.
  (func (export "last") (param i64 i64 i64 i64 i64 i64 i64 i64 (ref $node) anyref) (result (ref $node) anyref) (local.get 8) (local.get 9))

  (func (export "churn") (param $count i32)
    (loop $again
      (table.set $shelf (i32.const 0) (array.new $bytes (i32.const 0x55) (i32.const 1000)))
      (br_if $again (local.tee $count (i32.sub (local.get $count) (i32.const 1))))))
  (func (export "hoard")
    (loop $again (global.set $kept (call $cons (i32.const 1) (global.get $kept))) (br $again)))

  ;; Only this frame holds $mine while C runs, and it is made last so as to be young even under stress.
  ;; It returns 3 * depth + 1, plus the sum of C's list.
  (func (export "descend") (param $depth i32) (result i32) (local $mine (ref $node))
    (call $cons (local.get $depth) (ref.null none))
    (local.set $mine (call $cons (local.get $depth) (call $cons (i32.const 1) (ref.null none))))
    (call $sum (call $visit (local.get $depth)))
    (i32.add (call $sum (local.get $mine)))
    (i32.add (i32.shl (struct.get $node $value (local.get $mine)) (i32.const 1))))

  (func $fail (export "fail") (param anyref) (throw $failure (local.get 0)))
  (func (export "fail_with_bytes") (param i32) (call $fail (array.new_default $bytes (local.get 0))))
  (func (export "capture") (param anyref) (result (ref exn))
    (block $caught (result (ref exn)) (try_table (catch_all_ref $caught) (call $fail (local.get 0))) (unreachable)))
  (func (export "payload") (param exnref) (result anyref)
    (block $caught (result anyref) (try_table (catch $failure $caught) (throw_ref (local.get 0))) (unreachable))))
