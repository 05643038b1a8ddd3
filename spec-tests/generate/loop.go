package generate

import (
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// repeating writes code that may run trips times, and may read a counter.
func (f *function) repeating(trips int, counter string, write func() string) string {
	f.locals = append(f.locals, variable{name: counter, typ: wasm.I32})
	f.repeats *= trips
	code := write()
	f.repeats /= trips
	f.locals = f.locals[:len(f.locals)-1]
	return code
}

// tripLimit is a power of two, or 0 where another loop would cost too much.
func (f *function) tripLimit() int {
	if f.repeats > 64 || f.repeats > 1 && f.self.cost > costLimit {
		return 0
	}
	return pick(f, 2, 4, 4, 8)
}

// loop writes a counted loop. Nothing else sets its counter or branches to its
// head, so it ends.
func (f *function) loop() string {
	limit := f.tripLimit()
	if limit == 0 {
		return ""
	}
	counter, head, exit := f.newLocal("i", wasm.I32), f.newName("loop"), f.newName("exit")
	start, more, step := f.counting(counter, limit)
	var carried []wasm.ValType
	if f.chance(15) {
		carried = f.someTypes(f.between(1, 3))
	}
	args := f.values(carried)

	f.labels = append(f.labels, label{name: exit})
	body := f.repeating(limit, counter, func() string {
		next, code := f.within(nil, func() string { return f.sequence(5) })
		return f.consume(carried) + form("block", next, code)
	})
	f.labels = f.labels[:len(f.labels)-1]

	leave, again := form("br_if", exit, form("i32.eqz", more)), f.leaves(carried)
	switch f.IntN(3) {
	case 0: // tested at the top, so it may not run at all
		body = leave + body + step + form("br", head, again)
	case 1: // in the middle
		body += leave + step + f.setLocal() + form("br", head, again)
	default: // at the bottom, as compilers write it
		body += step + form("br_if", head, again, more) + f.consume(carried)
	}
	return form("block", exit, start, args, form("loop", head, typeList("param", carried), body))
}

// invariantTrap writes a short loop with an operation that sometimes traps, and
// that could leave the loop but for what comes before it.
func (f *function) invariantTrap() string {
	limit := f.tripLimit()
	if limit == 0 {
		return ""
	}
	operand, counter := f.newLocal("a", wasm.I32), f.newLocal("i", wasm.I32)
	head, exit := f.newName("loop"), f.newName("exit")
	m := f.memory()
	operation, harmless, fatal := m.load(wasm.I32, extend(m.address, "s", get(operand))), i32(f.IntN(hotBytes)), i32(-1)
	if f.chance(30) {
		operation, harmless, fatal = form("i32.div_u", f.leaf(wasm.I32), get(operand)), i32(7), i32(0)
	}
	_, _, write := f.place()
	sum := "(global.set $sum (i64.add (global.get $sum) (i64.const 1)))"
	before := pick(f, "", sum, sum, write, form("drop", form("i32.rem_u", i32(1), get(counter))), form("br_if", exit, f.condition()))
	start, more, step := f.counting(counter, limit)
	body := before + f.observe(wasm.I32, operation) + step
	loop := form("loop", head, body, form("br_if", head, more))
	if f.chance(50) {
		loop = form("loop", head, form("br_if", exit, form("i32.eqz", more)), body, form("br", head))
	}
	rare := form("i32.and", f.leaf(wasm.I32), i32(pick(f, 1, 3, 7)))
	guard := pick(f, "", form("br_if", exit, form("i32.eq", get(operand), fatal)))
	return form("block", exit, set(operand, form("select", harmless, fatal, form("i32.xor", rare, i32(1)))), start, guard, loop)
}

// counting returns how a counter starts, the test for another trip, and its
// step. The test fails within limit steps, also if the first step precedes it.
func (f *function) counting(counter string, limit int) (start, more, step string) {
	trips := i32(f.IntN(limit))
	if f.chance(60) {
		trips = form("i32.and", f.leaf(wasm.I32), i32(limit-1))
	}
	advance := func(by int) string { return set(counter, form("i32.add", get(counter), i32(by))) }
	switch f.IntN(3) {
	case 0:
		return set(counter, trips), form("i32.gt_s", get(counter), i32(0)), advance(-1)
	case 1: // wraps around on its way to an exact end
		first, stride := pick(f, 0, -8, 1<<31-4), pick(f, 1, 4, -1)
		last := int(int32(first + stride*f.between(1, limit)))
		return set(counter, i32(first)), form("i32.ne", get(counter), i32(last)), advance(stride)
	}
	end := f.newLocal("n", wasm.I32)
	return set(counter, i32(0)) + set(end, trips), form(pick(f, "i32.lt_u", "i32.lt_s"), get(counter), get(end)), advance(1)
}

// dispatch writes arbitrary control flow as Go's compiler does: a loop around a
// br_table on a local, which each jump sets to a constant. Threading the jumps
// often gives an irreducible graph. Each backward jump uses up some fuel.
func (f *function) dispatch() string {
	pc := f.newLocal("pc", wasm.I32)
	return set(pc, pick(f, i32(0), i32(0), form("i32.and", f.leaf(wasm.I32), i32(3)))) + f.dispatchOn(pc, f.between(2, 6))
}

func (f *function) dispatchOn(pc string, count int) string {
	limit := f.tripLimit()
	if limit == 0 {
		return ""
	}
	fuel, head := f.newLocal("fuel", wasm.I32), f.newName("dispatch")
	states := make([]string, count)
	for i := range states {
		states[i] = f.newName("state")
	}
	jump := func(from int) string {
		to := f.IntN(min(len(states), from+6)) // so that most states are reached
		code := set(pc, i32(to)) + form("br", head)
		if to > from {
			return pick(f, code, code, set(pc, form("select", i32(to), i32(from+1), f.leaf(wasm.I32)))+form("br", head))
		}
		return form("if", form("i32.gt_s", tee(fuel, form("i32.sub", get(fuel), i32(1))), i32(0)), form("then", code))
	}
	exit, body := f.within(nil, func() string {
		return f.repeating(limit, fuel, func() string {
			code := form("br_table", strings.Join(states, " "), get(pc))
			for i, state := range states {
				code = form("block", state, code) + f.sequence(2)
				if f.chance(60) {
					code += form("if", f.condition(), form("then", jump(i)))
				}
				if f.chance(40) {
					code += jump(i)
				}
			}
			return code
		})
	})
	return form("block", exit, set(fuel, i32(limit)), form("loop", head, body))
}
