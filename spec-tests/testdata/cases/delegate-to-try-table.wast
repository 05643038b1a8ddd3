;; What is delegated to a label meets the try_tables around that label. V8 passes
;; them by, so generated programs leave this out.
(module
  (tag $e)
  (func (export "f") (result i32)
    (block $caught
      (try_table (catch_all $caught)
        (try_table $inner
          (try (do (throw $e)) (delegate $inner))))
      (return (i32.const 0)))
    (i32.const 1)))
(assert_return (invoke "f") (i32.const 1))
