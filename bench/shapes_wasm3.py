"""The shapes of shapes.py that need WebAssembly 3.0. They are written in the text format.

Each folds values into the local $sum. $opaque returns its argument, which a compiler cannot know,
and $check does the same but throws it with the tag $stop when it equals the global $fatal.
"""
from collections.abc import Callable, Iterable

PRELUDE = """
(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
(import "wasi_snapshot_preview1" "args_sizes_get" (func $args (param i32 i32) (result i32)))
(memory (export "memory") 1)
(func $opaque (param i32) (result i32)
  (drop (call $args (i32.const 0) (i32.const 4)))
  (i32.mul (i32.load (i32.const 0)) (local.get 0)))
(func (export "_start") (call $exit (i32.add (i32.rem_u (call $main) (i32.const 98)) (i32.const 3))))
"""
CELL = "(type $cell (struct (field $value i32) (field $next (ref null $cell))))"


def thrower(fatal: int) -> str:
    return f"""(tag $stop (param i32)) (global $fatal i32 (i32.const {fatal}))
(func $check (param i32) (result i32)
  (if (i32.eq (call $opaque (local.get 0)) (global.get $fatal)) (then (throw $stop (local.get 0))))
  (local.get 0))"""


def const(n: int) -> str:
    return f"(i32.const {n})"


def opaque(n: int) -> str:
    return f"(call $opaque {const(n)})"


def check(n: int) -> str:
    return f"(call $check {const(n)})"


def fold(value: str) -> str:
    return f"(local.set $sum (i32.add {value} (i32.mul (local.get $sum) (i32.const 31))))"


def folded(values: Iterable[int]) -> int:
    total = 0
    for value in values:
        total = (total * 31 + value) & 0xFFFFFFFF
    return total


class Module:
    """A module's fields, the body of its $main, and the values which that folds when it runs."""

    def __init__(self, fields: Iterable[str], main: Iterable[str], values: Iterable[int]) -> None:
        self.lines = ["(module", PRELUDE, *fields, "(func $main (result i32) (local $sum i32)", *main, "(local.get $sum)))"]
        self.checksum = folded(values)

    def finish(self) -> tuple[bytes, int]:
        return "\n".join(self.lines).encode(), 3 + self.checksum % 98


def nested_try(n: int) -> Module:
    """Legacy cleanups n deep, each of which rethrows; the throw comes from three quarters of the way in."""
    fatal = n * 3 // 4
    main = ["try", *(f"try {fold(check(i))}" for i in range(n))]
    main += [f"catch_all {fold(const(i))} rethrow 0 end" for i in reversed(range(n))]
    main += ["catch $stop drop end"]
    return Module([thrower(fatal)], main, [*range(fatal), *range(fatal, -1, -1)])


def nested_try_table(n: int) -> Module:
    """try_table n deep, each for a tag of its own, with a call at every depth; only the outermost catches."""
    fatal = n * 3 // 4
    main = ["block $caught (result i32) try_table (catch $stop $caught)"]
    main += [f"block $b{i} try_table (catch $t{i} $b{i}) {fold(check(i))}" for i in range(n)]
    main += [f"end end {fold(const(i))}" for i in range(n)]
    main += ["end (i32.const 0) end", fold("")]
    return Module([thrower(fatal), *(f"(tag $t{i})" for i in range(n))], main, range(fatal + 1))


def calls_in_try(n: int) -> Module:
    """One try round n calls, whose results go to n/10 locals that the handler reads."""
    fatal, width = n * 3 // 4, max(n // 10, 1)
    main = [f"(local $v{i} i32)" for i in range(width)]
    main += ["block $caught try_table (catch_all $caught)", *(f"(local.set $v{i % width} {check(i)})" for i in range(n))]
    main += ["(return (i32.const 0)) end end", *(fold(f"(local.get $v{i})") for i in range(width))]
    last = {i % width: i for i in range(fatal)}
    return Module([thrower(fatal)], main, (last.get(i, 0) for i in range(width)))


def catch_clauses(n: int) -> Module:
    """One try round n calls, with n clauses that have a handler each."""
    fatal = n * 3 // 4
    tags = ["$stop" if i == fatal else f"$t{i}" for i in range(n)]
    main = ["try", *(fold(check(i)) for i in range(n))]
    main += [f"catch {tag} {const(i)} i32.add {fold('')}" for i, tag in enumerate(tags)] + ["end"]
    return Module([thrower(fatal), *(f"(tag $t{i} (param i32))" for i in range(n))], main, [*range(fatal), 2 * fatal])


def live_references(n: int) -> Module:
    """n allocations and n calls; every object stays live until after the last."""
    main = [f"(local $r{i} (ref null $cell))" for i in range(n)]
    main += [f"(local.set $r{i} (call $wrap (struct.new $cell {opaque(i)} (local.get $r{i // 2}))))" for i in range(n)]
    main += [fold(f"(struct.get $cell $value (struct.get $cell $next (local.get $r{i})))") for i in range(n)]
    wrap = f"(func $wrap (param (ref $cell)) (result (ref $cell)) (struct.new $cell {opaque(0)} (local.get 0)))"
    return Module([CELL, wrap], main, range(n))


def huge_struct(n: int) -> Module:
    """A struct of n fields, in turn numbers and new objects, built by one instruction and read back."""
    def operand(i: int) -> str:
        return f"(struct.new $cell {opaque(i)} (ref.null none))" if i % 2 else opaque(i)

    def read(i: int) -> str:
        field = f"(struct.get $huge {i} (global.get $it))"
        return f"(struct.get $cell $value {field})" if i % 2 else field

    fields = " ".join("(field (ref $cell))" if i % 2 else "(field i32)" for i in range(n))
    main = [*map(operand, range(n)), "struct.new $huge global.set $it", opaque(0), "drop", *(fold(read(i)) for i in range(n))]
    return Module([CELL, f"(type $huge (struct {fields}))", "(global $it (mut (ref null $huge)) (ref.null none))"], main, range(n))


def allocating_globals(n: int) -> Module:
    """n globals, each a new object that refers to the one before."""
    links = ["(ref.null none)", *(f"(global.get $g{i})" for i in range(n - 1))]
    globals_ = [f"(global $g{i} (ref $cell) (struct.new $cell {const(i)} {link}))" for i, link in enumerate(links)]
    main = [f"(local $at (ref null $cell)) (local.set $at (global.get $g{n - 1})) loop",
            fold("(struct.get $cell $value (local.get $at))"),
            "(br_if 0 (i32.eqz (ref.is_null (local.tee $at (struct.get $cell $next (local.get $at)))))) end"]
    return Module([CELL, *globals_], main, reversed(range(n)))


def array_new_fixed(n: int) -> Module:
    """An array of n new objects, built by one instruction in a function and again in a global."""
    def array(value: Callable[[int], str]) -> str:
        return f"(array.new_fixed $cells {n}\n" + "\n".join(f"(struct.new $cell {value(i)} (ref.null none))" for i in range(n)) + ")"

    main = [f"(local $a (ref $cells)) (local $i i32) (local.set $a {array(opaque)}) loop"]
    main += [fold(f"(struct.get $cell $value (array.get $cells {a} (local.get $i)))") for a in ("(local.get $a)", "(global.get $g)")]
    main += [f"(br_if 0 (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) {const(n)})) end"]
    fields = [CELL, "(type $cells (array (ref $cell)))", f"(global $g (ref $cells) {array(const)})"]
    return Module(fields, main, (i // 2 for i in range(2 * n)))


def recursion_group(n: int) -> Module:
    """n classes in one group, in a tree of subtypes; one object is tested against each."""
    def parent(i: int) -> int:
        return (i - 1) // 2

    types = [f"(type $c{i} (sub {f'$c{parent(i)}' if i else ''} (struct (field (ref null $c{i})))))" for i in range(n)]
    makers = [f"(func $new{i} (result anyref) (struct.new_default $c{i}))" for i in range(n)]
    table = f"(table funcref (elem {' '.join(f'$new{i}' for i in range(n))}))"
    main = [f"(local $it anyref) (local.set $it (call_indirect (result anyref) {opaque(n - 1)}))"]
    main += [fold(f"(ref.test (ref $c{i}) (local.get $it))") for i in range(n)]
    ancestors = [n - 1]
    while ancestors[-1]:
        ancestors.append(parent(ancestors[-1]))
    return Module(["(rec", *types, ")", *makers, table], main, (i in ancestors for i in range(n)))


def tail_call_chain(n: int) -> Module:
    """n functions of 20 to 26 parameters, each of which rotates its arguments and tail-calls the next."""
    def width(i: int) -> int:
        return 20 + i % 7

    functions, values = [], list(range(width(0)))
    for i in range(n):
        sources = [(j + 1) % width(i) for j in range(width(i + 1) - 1)]
        arguments = " ".join(f"(local.get {j})" for j in sources)
        functions.append(f"(func $f{i} (param {'i32 ' * width(i)}) (result i32)"
                         f" (return_call $f{i + 1} {arguments} (i32.add (local.get 0) {const(i)})))")
        values = [*(values[j] for j in sources), (values[0] + i) & 0xFFFFFFFF]
    functions.append(f"(func $f{n} (param {'i32 ' * width(n)}) (result i32) (local $sum i32)"
                     f" {' '.join(fold(f'(local.get {j})') for j in range(width(n)))} (local.get $sum))")
    # The table keeps the functions from being inlined away.
    functions.append(f"(table funcref (elem {' '.join(f'$f{i}' for i in range(n))}))")
    call = f"(call_indirect (param {'i32 ' * width(0)}) (result i32) {' '.join(map(opaque, range(width(0))))} {opaque(0)})"
    return Module(functions, [fold(call)], [folded(values)])


def accesses_64(n: int) -> Module:
    """n stores and loads in a 64-bit memory, at scattered offsets from one base and at computed addresses."""
    main = [f"(local $base i64) (local.set $base (i64.extend_i32_u {opaque(0)}))"]
    memory, values, total = {}, [], 0
    for i in range(n):
        offset = i * 1237 % 16384 * 4
        main.append(f"(i32.store $big offset={offset} (local.get $base) {const(i + 1)})")
        main.append(fold("(i32.load $big (i64.extend_i32_u (i32.and (local.get $sum) (i32.const 0xfffc))))"))
        memory[offset] = i + 1
        values.append(memory.get(total & 0xFFFC, 0))
        total = folded([total, values[-1]])
    return Module(["(memory $big i64 1)"], main, values)


SHAPES: dict[str, tuple[Callable[[int], Module], int]] = {
    "nested-try": (nested_try, 1_000),
    "nested-try-table": (nested_try_table, 1_000),
    "calls-in-try": (calls_in_try, 2_000),
    "catch-clauses": (catch_clauses, 1_000),
    "live-references": (live_references, 1_000),
    "huge-struct": (huge_struct, 1_000),
    "allocating-globals": (allocating_globals, 10_000),
    "array-new-fixed": (array_new_fixed, 1_000),
    "recursion-group": (recursion_group, 5_000),
    "tail-call-chain": (tail_call_chain, 2_000),
    "accesses-64": (accesses_64, 5_000),
}
