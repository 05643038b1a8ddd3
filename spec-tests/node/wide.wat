;; Wide arithmetic in WebAssembly 2.0. Each function is exported by the name of the
;; instruction that it stands for, and uses only its locals, so it fits any module.
(module
  (func (export "i64.add128") (param $a i64) (param $aHigh i64) (param $b i64) (param $bHigh i64) (result i64 i64)
    (local.tee $b (i64.add (local.get $a) (local.get $b)))
    (i64.add
      (i64.add (local.get $aHigh) (local.get $bHigh))
      (i64.extend_i32_u (i64.lt_u (local.get $b) (local.get $a)))))

  (func (export "i64.sub128") (param $a i64) (param $aHigh i64) (param $b i64) (param $bHigh i64) (result i64 i64)
    (i64.sub (local.get $a) (local.get $b))
    (i64.sub
      (i64.sub (local.get $aHigh) (local.get $bHigh))
      (i64.extend_i32_u (i64.lt_u (local.get $a) (local.get $b)))))

  ;; Long multiplication in digits of 32 bits, of which $a1 and $b1 are the upper ones.
  (func (export "i64.mul_wide_u") (param $a i64) (param $b i64) (result i64 i64)
    (local $a1 i64) (local $b1 i64) (local $middle i64)
    (i64.mul (local.get $a) (local.get $b))
    (local.set $a1 (i64.shr_u (local.get $a) (i64.const 32)))
    (local.set $b1 (i64.shr_u (local.get $b) (i64.const 32)))
    (local.set $a (i64.and (local.get $a) (i64.const 0xffffffff)))
    (local.set $b (i64.and (local.get $b) (i64.const 0xffffffff)))
    (local.set $middle
      (i64.add (i64.mul (local.get $a1) (local.get $b)) (i64.shr_u (i64.mul (local.get $a) (local.get $b)) (i64.const 32))))
    (i64.add
      (i64.add (i64.mul (local.get $a1) (local.get $b1)) (i64.shr_u (local.get $middle) (i64.const 32)))
      (i64.shr_u
        (i64.add (i64.mul (local.get $a) (local.get $b1)) (i64.and (local.get $middle) (i64.const 0xffffffff)))
        (i64.const 32))))

  ;; The same, but the upper digits and the carries from their products have signs.
  (func (export "i64.mul_wide_s") (param $a i64) (param $b i64) (result i64 i64)
    (local $a1 i64) (local $b1 i64) (local $middle i64)
    (i64.mul (local.get $a) (local.get $b))
    (local.set $a1 (i64.shr_s (local.get $a) (i64.const 32)))
    (local.set $b1 (i64.shr_s (local.get $b) (i64.const 32)))
    (local.set $a (i64.and (local.get $a) (i64.const 0xffffffff)))
    (local.set $b (i64.and (local.get $b) (i64.const 0xffffffff)))
    (local.set $middle
      (i64.add (i64.mul (local.get $a1) (local.get $b)) (i64.shr_u (i64.mul (local.get $a) (local.get $b)) (i64.const 32))))
    (i64.add
      (i64.add (i64.mul (local.get $a1) (local.get $b1)) (i64.shr_s (local.get $middle) (i64.const 32)))
      (i64.shr_s
        (i64.add (i64.mul (local.get $a) (local.get $b1)) (i64.and (local.get $middle) (i64.const 0xffffffff)))
        (i64.const 32)))))
