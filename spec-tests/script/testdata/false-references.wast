;; Each command is on one line, and must fail exactly if that line says so.
(module (type $s (struct (field i32))) (type $a (array i8)) (tag $e)
  (global (export "object") (ref $s) (struct.new $s (i32.const 1)))
  (func (export "struct") (result anyref) (struct.new $s (i32.const 1)))
  (func (export "array") (result anyref) (array.new_default $a (i32.const 1)))
  (func (export "i31") (result anyref) (ref.i31 (i32.const 0)))
  (func (export "outside") (result externref) (extern.convert_any (ref.i31 (i32.const 0))))
  (func (export "any") (param anyref) (result anyref) (local.get 0))
  (func (export "eq") (param eqref))
  (func (export "typed") (param (ref null $s)) (result (ref null $s)) (local.get 0))
  (func (export "present") (param (ref extern)))
  (func (export "swap") (param externref anyref externref) (result anyref externref externref)
    (drop (struct.new $s (i32.const 1)))
    (any.convert_extern (local.get 2)) (extern.convert_any (local.get 1)) (local.get 0))
  (func (export "throw") (throw $e))
  (func (export "trap") (unreachable))
  (func (export "seven") (result i32) (i32.const 7)))

(assert_return (invoke "struct") (ref.struct))
(assert_return (invoke "struct") (ref.eq))
(assert_return (invoke "struct") (ref.any))
(assert_return (invoke "struct") (ref.array)) ;; fails
(assert_return (invoke "struct") (ref.i31)) ;; fails
(assert_return (invoke "struct") (ref.extern)) ;; fails
(assert_return (invoke "struct") (ref.func)) ;; fails
(assert_return (invoke "struct") (ref.null)) ;; fails
(assert_return (invoke "struct") (ref.host 0)) ;; fails
(assert_return (invoke "array") (ref.array))
(assert_return (invoke "array") (ref.struct)) ;; fails
(assert_return (invoke "i31") (ref.i31))
(assert_return (invoke "i31") (ref.eq))
(assert_return (invoke "i31") (ref.host 0)) ;; fails
(assert_return (invoke "i31") (ref.null any)) ;; fails
(assert_return (invoke "outside") (ref.extern))
(assert_return (invoke "outside") (ref.i31)) ;; fails
(assert_return (invoke "outside") (ref.extern 0)) ;; fails
(assert_return (get "object") (ref.struct))
(assert_return (get "object") (ref.array)) ;; fails

(assert_return (invoke "any" (ref.host 3)) (ref.host 3))
(assert_return (invoke "any" (ref.host 3)) (ref.any))
(assert_return (invoke "any" (ref.host 3)) (ref.host 4)) ;; fails
(assert_return (invoke "any" (ref.host 3)) (ref.extern 3)) ;; fails
(assert_return (invoke "any" (ref.host 3)) (ref.eq)) ;; fails
(assert_return (invoke "any" (ref.null none)) (ref.null))
(assert_return (invoke "any" (ref.null any)) (ref.any)) ;; fails
(assert_return (invoke "any" (ref.null any)) (ref.null extern)) ;; fails
(assert_return (invoke "typed" (ref.null any)) (ref.null none))
(assert_return (invoke "swap" (ref.extern 1) (ref.host 2) (ref.extern 3)) (ref.host 3) (ref.extern 2) (ref.extern 1))
(invoke "any" (ref.extern 3)) ;; fails
(invoke "any" (ref.null func)) ;; fails
(invoke "eq" (ref.host 3)) ;; fails
(invoke "typed" (ref.host 3)) ;; fails
(invoke "present" (ref.extern 3))
(invoke "present" (ref.null extern)) ;; fails

(assert_return (invoke "seven") (either (i32.const 6) (i32.const 7)))
(assert_return (invoke "seven") (either (i32.const 6) (i64.const 7))) ;; fails
(assert_return (invoke "seven") (ref.null)) ;; fails

(assert_exception (invoke "throw"))
(assert_exception (invoke "trap")) ;; fails
(assert_exception (invoke "seven")) ;; fails
(assert_trap (invoke "throw") "uncaught exception") ;; fails
(invoke "throw") ;; fails

;; A module that has no instruction for objects still takes the host's.
(module (func (export "any") (param anyref) (result anyref) (local.get 0)))
(assert_return (invoke "any" (ref.host 5)) (ref.host 5))
