;; Exceptions, as C++ uses them: each request goes down one to eight frames, every other one
;; of which has a cleanup, and most fail at the bottom. A handler on the way takes one kind of
;; failure and the loop at the top takes the other. Prints a checksum of all that ran.
(module
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)

  (tag $retry (param i32))
  (tag $failure (param i32 i64))

  (global $requests i32 (i32.const 4000000))
  (global $sum (mut i32) (i32.const 0))

  (func $note (param $value i32)
    (global.set $sum (i32.add (i32.mul (global.get $sum) (i32.const 31)) (local.get $value))))

  ;; One request in four succeeds, one is to be retried, and two fail.
  (func $serve (param $request i32) (result i32)
    (block $succeed
      (block $retry
        (block $fail (br_table $succeed $retry $fail (i32.shr_u (local.get $request) (i32.const 30))))
        (throw $failure (local.get $request) (i64.extend_i32_u (global.get $sum))))
      (throw $retry (local.get $request)))
    (local.get $request))

  (func $plain (param $depth i32) (param $request i32) (result i32)
    (i32.xor (local.get $depth)
      (if (result i32) (local.get $depth)
        (then (call $guarded (i32.sub (local.get $depth) (i32.const 1)) (local.get $request)))
        (else (call $serve (local.get $request))))))

  (func $guarded (param $depth i32) (param $request i32) (result i32)
    (local $resource i32)
    (local.set $resource (i32.add (global.get $sum) (local.get $depth)))
    (block $cleanup (result exnref)
      (try_table (result i32) (catch_all_ref $cleanup)
        (if (result i32) (local.get $depth)
          (then (call $plain (i32.sub (local.get $depth) (i32.const 1)) (local.get $request)))
          (else (call $serve (local.get $request)))))
      (call $note (local.get $resource))
      (return))
    (call $note (local.get $resource))
    (throw_ref))

  (func $handle (param $request i32) (result i32)
    (call $note
      (block $retry (result i32)
        (try_table (result i32) (catch $retry $retry)
          (call $guarded (i32.and (i32.shr_u (local.get $request) (i32.const 20)) (i32.const 7)) (local.get $request)))
        (return)))
    (call $serve (i32.shr_u (local.get $request) (i32.const 2))))

  (func (export "_start")
    (local $done i32) (local $request i32)
    (loop $each
      (local.set $request (i32.add (i32.mul (local.get $request) (i32.const 1664525)) (i32.const 1013904223)))
      (call $note
        (block $answered (result i32)
          (block $failed (result i32 i64)
            (try_table (result i32) (catch $failure $failed) (call $handle (local.get $request)))
            (br $answered))
          (i32.add (i32.wrap_i64))))
      (br_if $each (i32.lt_u (local.tee $done (i32.add (local.get $done) (i32.const 1))) (global.get $requests))))
    (call $print (global.get $sum)))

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
