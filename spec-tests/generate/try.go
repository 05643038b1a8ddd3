package generate

import (
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

func (f *function) tryStatement() string {
	params, results := f.someTypes(pick(f, 0, 0, 0, 1, 2)), f.someTypes(pick(f, 0, 0, 1, 3))
	return form("block", f.try(params, results), f.consume(results))
}

// tryValue has the operands of the enclosing expression wait on the stack.
func (f *function) tryValue(t wasm.ValType) string {
	f.scoped++
	return form("block", result(t), f.try(nil, []wasm.ValType{t}))
}

func (f *function) try(params, results []wasm.ValType) string {
	if f.usesTryTable() {
		return f.tryTable(params, results)
	}
	return f.legacyTry(params, results)
}

// tryBody changes locals between the places that may throw, so that a handler
// sees what each has at the moment of the throw.
func (f *function) tryBody(params, results []wasm.ValType) string {
	f.trying++
	code := f.consume(params)
	for range f.between(1, 3) {
		code += pick(f, f.setLocal, f.setLocal, f.statement, f.statement)()
		f.size--
		choices := []func() string{f.throwStatement, f.throwingCall, f.throwingCall, f.statement}
		if f.has(wasm.TailCalls) {
			choices = append(choices, f.tailCallStatement)
		}
		if f.size > 0 && f.trying < 4 {
			choices = append(choices, f.tryStatement)
		}
		code += pick(f, choices...)()
	}
	code += f.values(results)
	f.trying--
	return code
}

// throwingCall calls a function that may throw, or else throws.
func (f *function) throwingCall() string {
	throwers := slices.DeleteFunc(slices.Clone(f.funcs), func(s *signature) bool { return !s.throws || !f.affords(s.cost) })
	if len(throwers) == 0 {
		return f.throwStatement()
	}
	wanted := pick(f, throwers...).Results
	code, callee := f.call(func(results []wasm.ValType) bool { return slices.Equal(results, wanted) })
	return form("block", code, f.consume(callee.Results))
}

// handler starts with what was caught on the stack, and may throw again.
func (f *function) handler(caught, results []wasm.ValType) string {
	code := f.observeStack(caught) + f.observe(wasm.I32, i32(f.IntN(100)))
	if v := f.assignable(); f.chance(60) {
		code += f.observe(v.typ, get(v.name))
	}
	if f.chance(40) {
		code += f.statement()
	}
	if f.chance(30) {
		code += f.throwStatement()
	}
	return code + f.values(results)
}

// tryTable gives each clause a block and a handler, or sends it to an outer label.
func (f *function) tryTable(params, results []wasm.ValType) string {
	var clauses []string
	var handlers []label
	for range pick(f, 0, 1, 1, 1, 2, 2, 3, 4) {
		kind := pick(f, wasm.CatchTag, wasm.CatchTag, wasm.CatchTagRef, wasm.CatchAll, wasm.CatchAllRef)
		clause, target := kind.String(), label{name: f.newName("catch")}
		if t := pick(f, f.tags...); kind.HasTag() {
			clause, target.types = clause+" "+t.name, slices.Clone(t.payload)
		}
		if kind.HasRef() {
			target.types = append(target.types, wasm.ExnRef)
		}
		if outer, ok := pickWhere(f, f.labels, func(l label) bool { return l.name != "$body" && f.allMatch(target.types, l.types) }); ok && f.chance(30) {
			target = outer
		} else {
			handlers = append(handlers, target)
		}
		clauses = append(clauses, form(clause, target.name))
	}
	done, code := f.within(results, func() string {
		done, args := f.labels[len(f.labels)-1].name, f.values(params)
		name, body := f.within(results, func() string { return f.tryBody(params, results) })
		code := args + form("try_table", name, typeList("param", params), typeList("result", results), strings.Join(clauses, " "), body)
		for _, h := range handlers {
			code = form("block", h.name, typeList("result", h.types), code, form("br", done))
			if n := len(h.types) - 1; n >= 0 && h.types[n] == wasm.ExnRef && f.chance(40) {
				code += f.cleanUp(h.types[:n]) + f.values(results)
			} else {
				code += f.handler(h.types, results)
			}
		}
		return code
	})
	return form("block", done, typeList("result", results), code)
}

// cleanUp holds the exception on top of the stack while other code runs, and
// throws it on unless it is null, as it can be if it was a payload.
func (f *function) cleanUp(payload []wasm.ValType) string {
	f.throws++
	held := f.newLocal("x", wasm.ExnRef)
	return form("local.set", held) + f.handler(payload, nil) +
		form("if", form("i32.eqz", form("ref.is_null", get(held))), form("then", form("throw_ref", get(held))))
}

func (f *function) legacyTry(params, results []wasm.ValType) string {
	args, targets := f.values(params), f.delegateTargets()
	name, code := f.within(results, func() string {
		name := f.labels[len(f.labels)-1].name
		f.tries = append(f.tries, name)
		defer func() { f.tries = f.tries[:len(f.tries)-1] }()
		code := form("do", f.tryBody(params, results))
		if len(targets) > 0 && f.chance(min(15*len(targets), 50)) {
			return code + form("delegate", pick(f, targets...))
		}
		f.catching = append(f.catching, name)
		for range pick(f, 0, 1, 1, 2) {
			t := pick(f, f.tags...)
			code += form("catch", t.name, f.handler(t.payload, results))
		}
		if f.chance(50) {
			code += form("catch_all", f.handler(nil, results))
		}
		f.catching = f.catching[:len(f.catching)-1]
		return code
	})
	return args + form("try", name, typeList("param", params), typeList("result", results), code)
}

// delegateTargets lists labels to delegate to. From one that is not a legacy try's
// body, V8 passes by any try_table, so a program with both forms has no others.
func (f *function) delegateTargets() []string {
	targets := slices.Clone(f.tries)
	if f.has(wasm.Exceptions) {
		return slices.DeleteFunc(targets, func(name string) bool { return slices.Contains(f.catching, name) })
	}
	if len(f.labels) > 0 {
		targets = append(targets, pick(f, f.labels...).name)
	}
	return targets
}

// retry writes a loop whose back edge is an exception, and whose parameters are its payload.
func (f *function) retry() string {
	limit := f.tripLimit()
	if limit == 0 {
		return ""
	}
	t, counter, head, exit := pick(f, f.tags...), f.newLocal("i", wasm.I32), f.newName("loop"), f.newName("exit")
	start, more, step := f.counting(counter, limit)
	args := f.values(t.payload)
	body := f.repeating(limit, counter, func() string {
		return f.observeStack(t.payload) + form("br_if", exit, form("i32.eqz", more)) + step +
			form("try_table", form("catch", t.name, head), f.tryBody(nil, nil), f.throwTag(t))
	})
	return form("block", exit, start, args, form("loop", head, typeList("param", t.payload), body))
}
