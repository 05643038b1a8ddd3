package generate

import (
	"fmt"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// tailCall calls an earlier function whose results suit, if there is one.
func (f *function) tailCall() string {
	suits := func(results []wasm.ValType) bool { return f.allMatch(results, f.self.Results) }
	if f.chance(25) {
		if code, callee := f.unknownCall("return_call", suits); callee != nil {
			return code
		}
	}
	code, _ := f.callBy("return_call", suits)
	return code
}

func (f *function) tailCallStatement() string {
	if f.main && f.size > 20 && f.chance(70) {
		return "" // too much would seldom run
	}
	condition, call := f.condition(), f.tailCall()
	if call == "" {
		return ""
	}
	return f.hint() + form("if", condition, form("then", f.flush(), call))
}

// ring is a set of functions that call each other in their tails. They have the
// same results, but very different numbers of parameters.
type ring struct {
	table   string
	members []*signature
}

// ringLaps bounds the calls in a row. A member's first parameter counts them down.
const ringLaps = 7

func (g *generator) newRing(name string, types func(int) []wasm.ValType) *ring {
	r := &ring{table: "$" + name}
	results := types(pick(g, 0, 1, 1, 2, 3, 9, 14))
	for i := range g.between(1, 3) {
		params := append([]wasm.ValType{wasm.I32}, types(pick(g, 0, 1, 3, 5, 7, 9, 12, 17, 24))...)
		r.members = append(r.members, &signature{FuncType: wasm.FuncType{Params: params, Results: results}, name: fmt.Sprintf("$%s%d", name, i)})
	}
	g.printf("(table %s funcref (elem %s))", r.table, namesOf(r.members))
	return r
}

// callMember calls a member of the ring in any of the three ways.
func (f *function) callMember(r *ring, i int, first string) string {
	next := r.members[i]
	args := first + f.leaves(next.Params[1:])
	switch n := f.IntN(4); {
	case n == 0:
		return form("return_call_indirect", r.table, next.typeUse(), args, pick(f, i32(i), f.opaque(wasm.I32, i32(i))))
	case n == 1 && f.has(wasm.FunctionReferences):
		return form("return_call_ref", next.typeName(), args, f.knownReference(next))
	}
	return form("return_call", next.name, args)
}

func (g *generator) declareRing() {
	if !g.has(wasm.TailCalls) {
		return
	}
	r := g.newRing("ring", g.someTypes)
	cost, throws := 0, false
	for _, member := range r.members {
		f := g.newFunction(member, pick(g, 0, 0, 3, 8))
		f.ring = r
		f.exports = exportable(member.FuncType) && g.chance(30)
		f.print(set(f.namedLocal("$laps", wasm.I32), form("i32.and", get(f.locals[0].name), i32(ringLaps))) + f.body())
		if f.exports {
			g.exported = append(g.exported, member)
		}
		cost, throws = max(cost, member.cost+1), throws || member.throws
	}
	for _, member := range r.members {
		member.cost, member.throws = cost*(ringLaps+1), throws
	}
	g.funcs = append(g.funcs, r.members...)
}

// passOn calls a member while there are laps left.
func (f *function) passOn() string {
	laps := get("$laps")
	call := func() string {
		return f.callMember(f.ring, f.IntN(len(f.ring.members)), form("i32.sub", laps, i32(1)))
	}
	code := call()
	if f.chance(30) {
		code = form("if", f.condition(), form("then", call())) + code
	}
	if len(f.tags) > 0 && f.chance(30) { // the handler is gone before the callee runs
		code = f.catchingAll(code)
	}
	return form("if", laps, form("then", code))
}

// declareLongRing now and then adds so many tail calls in a row that they would
// overflow the stack if each left two words on it. Only the first call makes them all.
func (g *generator) declareLongRing() {
	if !g.has(wasm.TailCalls) || !g.chance(2) {
		return
	}
	r := g.newRing("long", func(n int) (types []wasm.ValType) {
		for range n {
			types = append(types, g.anyType())
		}
		return types
	})
	g.printf("(global $laps (mut i32) (i32.const 600000))")
	for i, member := range r.members {
		f := g.newFunction(member, 0)
		f.exports = i == 0
		next := f.callMember(r, (i+1)%len(r.members), form("i32.add", get(f.locals[0].name), i32(1)))
		f.print(strings.Join([]string{
			form("if (global.get $laps)", form("then (global.set $laps (i32.sub (global.get $laps) (i32.const 1)))", next)),
			f.addToSum(f.locals), f.leaves(member.Results),
		}, "\n"))
	}
	g.exported = append(g.exported, r.members[0])
}
