;; Each command is on one line, and must fail exactly if that line says so.
(module (func (export "v") (param v128) (result v128) (local.get 0)))
(assert_return (invoke "v" (v128.const i64x2 1 2)) (v128.const i32x4 1 0 2 0))
(assert_return (invoke "v" (v128.const i64x2 1 2)) (v128.const i32x4 1 0 2 1)) ;; fails
(assert_return (invoke "v" (v128.const f32x4 1 2 -nan 4)) (v128.const f32x4 1 2 nan:canonical 4))
(assert_return (invoke "v" (v128.const f32x4 1 2 -nan 5)) (v128.const f32x4 1 2 nan:canonical 4)) ;; fails
(assert_return (invoke "v" (v128.const f64x2 1 nan:0x1)) (v128.const f64x2 1 nan:arithmetic)) ;; fails
