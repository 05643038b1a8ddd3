package abi

// ProfileTargets is how many table slots a profile keeps for one call_indirect.
const ProfileTargets = 4

// CallTargets is the counters of a call_indirect.
type CallTargets struct {
	Calls   uint64
	Targets [ProfileTargets]CallTarget
}

// CallTarget is a table slot, and a lower bound on the calls that went to it.
// The slot means nothing while the count is 0.
type CallTarget struct {
	Slot, Count uint64
}

// Add counts a call, by the frequent-items method of Misra and Gries (1982).
// A slot that takes over a fifth of the calls is certain to be kept.
func (c *CallTargets) Add(slot uint64) {
	c.Calls++
	free := -1
	for i := range c.Targets {
		target := &c.Targets[i]
		if target.Count == 0 {
			free = i
		} else if target.Slot == slot {
			target.Count++
			return
		}
	}
	if free >= 0 {
		c.Targets[free] = CallTarget{Slot: slot, Count: 1}
		return
	}
	for i := range c.Targets {
		c.Targets[i].Count--
	}
}
