(module
  (import "env" "hook" (func $hook))
  (memory 1)
  (func (export "peek") (param i32) (result i32) (i32.load8_u (local.get 0)))
  (func (export "poke") (param i32 i32) (i32.store8 (local.get 0) (local.get 1)))
  (func (export "call_hook") (call $hook))
  (func $forever (export "forever") (call $forever)))
