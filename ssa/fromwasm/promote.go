package fromwasm

import (
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// minGuessShare is how many of an indirect call's runs must use one slot, for a
// test of that slot to pay.
const minGuessShare = 0.5

// promoteCalls finds the calls through static tables whose target is certain, or
// by the profile likely. Each gets a second, direct site after its own, which
// the rest of the planning treats as any other call.
func (u *Unit) promoteCalls() {
	for i := range uint32(len(u.module.Funcs)) {
		caller := &u.nodes[i]
		var sites []site // made on first need
		for j, call := range caller.sites {
			direct, promoted := u.promote(i, call)
			if promoted && sites == nil {
				sites = append(sites, caller.sites[:j]...)
			}
			if promoted {
				sites = append(sites, call, direct)
			} else if sites != nil {
				sites = append(sites, call)
			}
		}
		if sites != nil {
			caller.sites = sites
		}
	}
}

func (u *Unit) promote(caller uint32, call site) (direct site, ok bool) {
	if !call.indirect || call.target == noNode {
		return site{}, false
	}
	members, entries := u.nodes[call.target].sites, u.tables[call.table].static.entries
	direct = call
	direct.indirect, direct.target = false, members[0].target
	if len(members) == 1 {
		return direct, true
	}
	slot := uint64(call.slot)
	if !call.constantSlot {
		if slot, ok = u.likelySlot(caller, call); !ok {
			return site{}, false
		}
	}
	if slot >= uint64(len(entries)) || entries[slot] == noNode || !u.isSubtype(u.funcTypeID(entries[slot]), call.typ) {
		return site{}, false
	}
	direct.slot, direct.target = uint32(slot), entries[slot]
	return direct, true
}

func (u *Unit) likelySlot(caller uint32, call site) (slot uint64, ok bool) {
	p := u.options.Profile
	if p == nil {
		return 0, false
	}
	counter := p.At(caller, call.offset)
	calls, targets := p.Counts[counter], p.Targets(counter)
	if calls < minHotCount || len(targets) == 0 || float64(targets[0].Count) < minGuessShare*float64(calls) {
		return 0, false
	}
	return targets[0].Slot, true
}

// promotion returns the direct site of the indirect call just read, or nil.
func (t *Translator) promotion(in *wasm.Instr) *site {
	if t.site(in); len(t.body.sites) > 1 && t.body.sites[1].offset == in.Offset {
		return &t.body.sites[1]
	}
	return nil
}

// callKnown calls the function that an indirect call has turned out to reach.
func (t *Translator) callKnown(index uint32, direct *site) {
	if direct != nil && direct.inline && direct.target == index {
		t.inline(index)
	} else {
		t.callFunction(index)
	}
}

// callGuessed tests for the likely slot, and otherwise calls through the table.
// The direct call is translated last, because an inlined body is read only after
// this returns.
func (t *Translator) callGuessed(in *wasm.Instr, index ssa.Value, direct *site) {
	sig, test := &t.unit.signatures[in.Index], t.b.Current()
	hit, miss := t.f.NewBlock(), t.f.NewBlock()
	t.b.Branch(t.b.Cmp(ssa.Eq, index, t.i32(int64(direct.slot))), hit, miss)
	p := t.unit.options.Profile
	counter := p.At(t.body.index, in.Offset)
	hits := p.Targets(counter)[0].Count
	t.hintByWeight(test, []float64{float64(hits), float64(p.Counts[counter] - min(hits, p.Counts[counter]))})

	join := frame{results: sig.results, height: len(t.stack) - len(sig.params)}
	t.b.Continue(miss)
	t.stack = append(t.stack, t.top(len(sig.params))...)
	t.callThroughStatic(in, index, nil)
	if t.b.Current() != 0 {
		t.jump(t.label(&join))
	}
	t.stack = t.stack[:join.height+len(sig.params)]

	t.b.SetBlock(hit)
	if t.callKnown(direct.target, direct); direct.inline {
		t.frameAt(0).label = join.label
		return
	}
	if t.b.Current() != 0 {
		t.jump(t.label(&join))
	}
	if join.label != 0 {
		t.arrive(&join)
	}
}
