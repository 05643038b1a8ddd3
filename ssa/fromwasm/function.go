package fromwasm

// Index returns the module's number for the function, if its body is there.
func (f Function) Index() (uint32, bool) { return f.index, f.kind == guestFunction }
