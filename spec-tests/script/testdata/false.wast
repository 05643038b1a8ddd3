;; Each command is on one line, and must fail exactly if that line says so.
(module $m (memory (export "memory") 1) (table 2 funcref) (global (export "g") i32 (i32.const 7))
  (func (export "i32") (param i32) (result i32) (local.get 0))
  (func (export "i64") (param i64) (result i64) (local.get 0))
  (func (export "f32") (param f32) (result f32) (local.get 0))
  (func (export "f64") (param f64) (result f64) (local.get 0))
  (func (export "ref") (param externref) (result externref) (local.get 0))
  (func (export "pair") (result i32 i32) (i32.const 1) (i32.const 2))
  (func $nothing (export "nothing"))
  (func (export "func") (result funcref) (ref.func $nothing))
  (func (export "div") (param i32) (drop (i32.div_u (i32.const 1) (local.get 0))))
  (func (export "indirect") (param i32) (call_indirect (local.get 0)))
  (func $recur (export "recur") (call $recur) (call $recur)))

(assert_return (invoke "i32" (i32.const 1)) (i32.const 1))
(assert_return (invoke "i32" (i32.const 1)) (i32.const 2)) ;; fails
(assert_return (invoke "i32" (i32.const 1)) (i64.const 1)) ;; fails
(assert_return (invoke "i32" (i32.const 1))) ;; fails
(assert_return (invoke "i32" (i64.const 1)) (i32.const 1)) ;; fails
(assert_return (invoke "i32") (i32.const 0)) ;; fails
(assert_return (invoke "i64" (i64.const 0x100000001)) (i64.const 1)) ;; fails
(assert_return (invoke "nothing") (i32.const 0)) ;; fails
(assert_return (invoke "pair") (i32.const 1) (i32.const 2))
(assert_return (invoke "pair") (i32.const 1) (i32.const 1)) ;; fails
(assert_return (invoke "absent")) ;; fails
(assert_return (invoke "g")) ;; fails
(assert_return (invoke $absent "nothing")) ;; fails
(assert_return (invoke "div" (i32.const 0))) ;; fails
(assert_return (get "g") (i32.const 7))
(assert_return (get "g") (i32.const 8)) ;; fails

(assert_return (invoke "f32" (f32.const -0)) (f32.const 0)) ;; fails
(assert_return (invoke "f32" (f32.const -nan)) (f32.const nan:canonical))
(assert_return (invoke "f32" (f32.const -nan)) (f32.const nan)) ;; fails
(assert_return (invoke "f32" (f32.const nan:0x400001)) (f32.const nan:arithmetic))
(assert_return (invoke "f32" (f32.const nan:0x400001)) (f32.const nan:canonical)) ;; fails
(assert_return (invoke "f32" (f32.const nan:0x1)) (f32.const nan:arithmetic)) ;; fails
(assert_return (invoke "f64" (f64.const inf)) (f64.const nan:arithmetic)) ;; fails
(assert_return (invoke "f64" (f64.const nan:0x8000000000001)) (f64.const nan:canonical)) ;; fails

(assert_return (invoke "ref" (ref.extern 0)) (ref.extern 0))
(assert_return (invoke "ref" (ref.extern 0)) (ref.extern 1)) ;; fails
(assert_return (invoke "ref" (ref.extern 0)) (ref.null extern)) ;; fails
(assert_return (invoke "ref" (ref.null extern)) (ref.extern)) ;; fails
(assert_return (invoke "ref" (ref.null extern)) (ref.null func)) ;; fails
(assert_return (invoke "func") (ref.func))
(assert_return (invoke "func") (ref.null func)) ;; fails

(invoke "div" (i32.const 1))
(invoke "div" (i32.const 0)) ;; fails
(assert_trap (invoke "div" (i32.const 0)) "integer divide by zero")
(assert_trap (invoke "div" (i32.const 0)) "integer overflow") ;; fails
(assert_trap (invoke "div" (i32.const 1)) "integer divide by zero") ;; fails
(assert_trap (invoke "indirect" (i32.const 1)) "uninitialized element 1")
(assert_trap (invoke "indirect" (i32.const 2)) "uninitialized element") ;; fails
(assert_trap (invoke "absent") "") ;; fails
(assert_trap (invoke "recur") "call stack exhausted") ;; fails
(assert_exhaustion (invoke "recur") "call stack exhausted")
(assert_exhaustion (invoke "nothing") "call stack exhausted") ;; fails
(assert_exhaustion (invoke "div" (i32.const 0)) "integer divide by zero") ;; fails

(assert_malformed (module quote "(func") "unexpected end")
(assert_malformed (module quote "(func)") "unexpected end") ;; fails
(assert_malformed (module binary "\00asm\01\00\00\00") "unexpected end") ;; fails
(assert_malformed (module quote "(func (result i32))") "type mismatch") ;; fails
(assert_invalid (module (func (result i32))) "type mismatch")
(assert_invalid (module (func)) "type mismatch") ;; fails
(assert_invalid (module binary "\00asm") "type mismatch") ;; fails

(module $provider (func (export "f")) (memory (export "memory") 1 2))
(register "provider")
(register "nobody" $absent) ;; fails
(assert_unlinkable (module (import "provider" "g" (func))) "unknown import")
(assert_unlinkable (module (import "provider" "f" (func))) "unknown import") ;; fails
(assert_unlinkable (module (import "provider" "f" (func (param i32)))) "unknown import") ;; fails
(assert_unlinkable (module (import "provider" "memory" (memory 2))) "incompatible import type")
(assert_unlinkable (module (import "provider" "memory" (memory 1 3))) "incompatible import type") ;; fails
(assert_unlinkable (module (func $f unreachable) (start $f)) "unreachable") ;; fails
(assert_trap (module (func $f unreachable) (start $f)) "unreachable")
(assert_trap (module (func $f) (start $f)) "unreachable") ;; fails
(assert_trap (module (memory 0) (data (i32.const 1))) "unreachable") ;; fails
(assert_trap (module (import "provider" "g" (func))) "unknown import") ;; fails

;; A module that fails replaces the one before, and its trap satisfies nothing.
(module (func $f (export "f") unreachable) (start $f)) ;; fails
(assert_trap (invoke "f") "unreachable") ;; fails
(module (func (export "f") (result i32))) ;; fails
(invoke "f") ;; fails
(module (import "provider" "g" (func))) ;; fails
(assert_return (invoke $m "i32" (i32.const 1)) (i32.const 1))
