package fromwasm

import "github.com/ingot-wasm/ingot/ssa"

var twoPointers = []ssa.Type{ssa.I64, ssa.I64}

// startOutside begins a function of the kind that runtime.Protect calls, and
// returns its parameters. The first serves as the instance, unless that is a symbol.
func (t *Translator) startOutside() (first, second ssa.Value) {
	params := t.b.Start(t.f, twoPointers, nil)
	t.bindInstance(params[0])
	return params[0], params[1]
}

// commandFunction generates one of those that listCommandFunctions lists.
func (t *Translator) commandFunction(which uint32) {
	switch which {
	case commandMain:
		t.main()
	case threadEnter:
		t.enterThread()
	case threadRelease:
		t.releaseThread()
	}
}

// main generates abi.MainSymbol.
func (t *Translator) main() {
	t.startOutside()
	t.startProfile()
	if t.unit.options.Threads {
		t.startThreads()
	}
	t.callInit()
	t.callFunction(t.unit.commandEntry())
	t.b.Return()
}

// callInit instantiates the module, ready for a call of one of its functions.
func (t *Translator) callInit() {
	t.b.Call(t.f.Addr(t.unit.InitSymbol()), ssa.HeapAll, nil, t.instance, t.i64(0))
	t.pickUpCarried()
}

// thunk gives a function of the host the convention of guest code.
func (t *Translator) thunk(index uint32) {
	sig := t.signatureOf(index)
	t.stack = append(t.stack, t.startGuest(sig)...)
	t.callFunction(index)
	t.returnFromGuest(len(sig.results))
}
