;; Every way to put a young object into an old one. $churn allocates more than a
;; nursery, so whatever lives through it is old, and what is unrecorded is overwritten.
(module
  (type $cell (struct (field (mut i32))))
  (type $holder (struct (field i8) (field (mut anyref))))
  (type $cells (array (mut anyref)))
  (type $filler (array (mut i32)))

  (func $churn (local $n i32)
    (loop $more
      (drop (array.new $filler (i32.const -2) (i32.const 8000)))
      (br_if $more (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 300)))))
  (func $cell (param i32) (result anyref) (struct.new $cell (local.get 0)))
  (func $value (param anyref) (result i32)
    (if (ref.is_null (local.get 0)) (then (return (i32.const 0))))
    (struct.get $cell 0 (ref.cast (ref $cell) (local.get 0))))
  (func $old (param $length i32) (result (ref $cells))
    (array.new_default $cells (local.get $length))
    (call $churn))
  ;; Each element's value, times its position from 1.
  (func $sum (param $a (ref $cells)) (result i32) (local $i i32) (local $sum i32)
    (call $churn)
    (loop $each
      (call $value (array.get $cells (local.get $a) (local.get $i)))
      (local.set $sum (i32.add (i32.mul (local.tee $i (i32.add (local.get $i) (i32.const 1)))) (local.get $sum)))
      (br_if $each (i32.lt_u (local.get $i) (array.len (local.get $a)))))
    (local.get $sum))

  (func (export "field") (result i32) (local $h (ref $holder))
    (local.set $h (struct.new_default $holder))
    (call $churn)
    (struct.set $holder 1 (local.get $h) (call $cell (i32.const 11)))
    (call $churn)
    (call $value (struct.get $holder 1 (local.get $h))))

  (func (export "overwritten") (result i32) (local $h (ref $holder))
    (local.set $h (struct.new_default $holder))
    (call $churn)
    (struct.set $holder 1 (local.get $h) (call $cell (i32.const 1)))
    (struct.set $holder 1 (local.get $h) (ref.i31 (i32.const 0xe0004)))
    (call $churn)
    (i31.get_u (ref.cast i31ref (struct.get $holder 1 (local.get $h)))))

  (func (export "element") (param $length i32) (result i32) (local $a (ref $cells))
    (local.set $a (call $old (local.get $length)))
    (array.set $cells (local.get $a) (i32.const 0) (call $cell (i32.const 3)))
    (array.set $cells (local.get $a) (i32.sub (local.get $length) (i32.const 1)) (call $cell (i32.const 5)))
    (call $sum (local.get $a)))

  (func (export "fill") (param $length i32) (result i32) (local $a (ref $cells))
    (local.set $a (call $old (local.get $length)))
    (array.fill $cells (local.get $a) (i32.const 1) (call $cell (i32.const 2)) (i32.sub (local.get $length) (i32.const 2)))
    (call $sum (local.get $a)))

  (func (export "copy") (param $length i32) (result i32) (local $a (ref $cells))
    (local.set $a (call $old (local.get $length)))
    (array.copy $cells $cells (local.get $a) (i32.const 1)
      (array.new $cells (call $cell (i32.const 7)) (i32.const 3)) (i32.const 1) (i32.const 2))
    (call $sum (local.get $a)))

  ;; The young reference leaves the slot that was recorded.
  (func (export "shift") (result i32) (local $a (ref $cells))
    (local.set $a (call $old (i32.const 200)))
    (array.set $cells (local.get $a) (i32.const 100) (call $cell (i32.const 9)))
    (array.copy $cells $cells (local.get $a) (i32.const 70) (local.get $a) (i32.const 0) (i32.const 130))
    (call $sum (local.get $a)))

  ;; A large array starts old, and nothing records what it is made with.
  (func (export "born-old") (param $length i32) (result i32)
    (call $sum (array.new $cells (call $cell (i32.const 1)) (local.get $length))))

  ;; The segment's objects are young only until the first collection.
  (elem $young anyref (item (struct.new $cell (i32.const 4))) (item (ref.null any)) (item (struct.new $cell (i32.const 6))))
  (func (export "init") (result i32) (local $a (ref $cells))
    (local.set $a (array.new_default $cells (i32.const 10000)))
    (array.init_elem $cells $young (local.get $a) (i32.const 9997) (i32.const 0) (i32.const 3))
    (call $sum (local.get $a))))

(assert_return (invoke "init") (i32.const 99992))
(assert_return (invoke "field") (i32.const 11))
(assert_return (invoke "overwritten") (i32.const 0xe0004))
(assert_return (invoke "element" (i32.const 5)) (i32.const 28))
(assert_return (invoke "element" (i32.const 20001)) (i32.const 100008))
(assert_return (invoke "fill" (i32.const 5)) (i32.const 18))
(assert_return (invoke "fill" (i32.const 20001)) (i32.const 400019998))
(assert_return (invoke "copy" (i32.const 4)) (i32.const 35))
(assert_return (invoke "copy" (i32.const 20001)) (i32.const 35))
(assert_return (invoke "shift") (i32.const 1539))
(assert_return (invoke "born-old" (i32.const 8190)) (i32.const 33542145))
(assert_return (invoke "born-old" (i32.const 8191)) (i32.const 33550336))
(assert_return (invoke "born-old" (i32.const 20001)) (i32.const 200030001))

;; Only another instance can have an array that is older than a segment's objects.
(module
  (type $cells (array (mut anyref)))
  (type $filler (array (mut i32)))
  (global (export "old") (ref $cells) (array.new_default $cells (i32.const 2)))
  (func $churn (export "churn") (local $n i32)
    (loop $more
      (drop (array.new $filler (i32.const -2) (i32.const 8000)))
      (br_if $more (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 300)))))
  (start $churn))
(register "elder")
(module
  (type $cells (array (mut anyref)))
  (type $cell (struct (field i32)))
  (import "elder" "old" (global $old (ref $cells)))
  (import "elder" "churn" (func $churn))
  (elem $young anyref (item (struct.new $cell (i32.const 12))))
  (func (export "init") (result i32)
    (array.init_elem $cells $young (global.get $old) (i32.const 1) (i32.const 0) (i32.const 1))
    (call $churn)
    (struct.get $cell 0 (ref.cast (ref $cell) (array.get $cells (global.get $old) (i32.const 1))))))
(assert_return (invoke "init") (i32.const 12))
