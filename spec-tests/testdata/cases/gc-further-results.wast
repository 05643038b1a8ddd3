;; A call's first result is a reference that lives across later collections, and its
;; further results are used too.
(module
  (type $cell (struct (field i32)))
  (type $maker (func (param i32) (result (ref $cell) i32 (ref $cell))))
  (table $makers 1 funcref)
  (elem declare func $make)
  (func $make (type $maker)
    (struct.new $cell (local.get 0))
    (i32.mul (local.get 0) (i32.const 10))
    (struct.new $cell (i32.mul (local.get 0) (i32.const 100))))
  (func (export "install") (table.set $makers (i32.const 0) (ref.func $make)))

  (func (export "sum") (param $n i32) (result i32)
    (local $first (ref null $cell)) (local $number i32) (local $last (ref null $cell)) (local $sum i32)
    (loop $more
      (call_indirect $makers (type $maker) (local.get $n) (i32.const 0))
      (local.set $last) (local.set $number) (local.set $first)
      (call_indirect $makers (type $maker) (i32.const 0) (i32.const 0)) (drop) (drop) (drop)
      (call_indirect $makers (type $maker) (i32.const 0) (i32.const 0)) (drop) (drop) (drop)
      (call_indirect $makers (type $maker) (i32.const 0) (i32.const 0)) (drop) (drop) (drop)
      (local.set $sum (i32.add (i32.add (local.get $sum) (local.get $number))
        (i32.add (struct.get $cell 0 (local.get $first)) (struct.get $cell 0 (local.get $last)))))
      (br_if $more (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $sum)))

(invoke "install")
(assert_return (invoke "sum" (i32.const 1)) (i32.const 111))
(assert_return (invoke "sum" (i32.const 4)) (i32.const 1110))
