package fromwasm

import (
	"slices"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// In C, a function takes the instance, then the user pointer if it is an import,
// then its parameters, then the address of each result. A vector is passed by
// address. C leaves the upper half of a 32-bit argument's register undefined.

const cStackSlot = 8

// cParams returns the types of a function's parameters in C, after the given
// number of leading pointers.
func cParams(pointers int, sig *signature) []ssa.Type {
	types := slices.Repeat(onePointer, pointers)
	for _, typ := range sig.params {
		if !typ.IsFloat() {
			typ = ssa.I64
		}
		types = append(types, typ)
	}
	return append(types, slices.Repeat(onePointer, len(sig.results))...)
}

// onStack reports which of the arguments find no register.
func (c CConvention) onStack(types []ssa.Type) []bool {
	stacked := make([]bool, len(types))
	for i, typ := range types {
		free := &c.IntRegs
		if typ.IsFloat() {
			free = &c.FloatRegs
		}
		stacked[i] = *free <= 0
		*free--
	}
	return stacked
}

// inHost locates memory that C owns. No access to it may cross a call.
func inHost(base ssa.Value, offset int64) ssa.Mem {
	return ssa.Mem{Base: base, Offset: offset, Heap: privateHeap, Access: ssa.Checked}
}

func (t *Translator) libraryField(offset int64) ssa.Value {
	return t.b.Load(ssa.OpLoad, ssa.I64, inHost(t.instance, offset))
}

// startFromC begins a function that was entered from C, and returns its arguments.
func (t *Translator) startFromC(types []ssa.Type) []ssa.Value {
	c := t.unit.options.Library.C
	stacked := c.onStack(types)
	t.params = t.params[:0]
	for i, typ := range types {
		if !stacked[i] {
			t.params = append(t.params, typ)
		}
	}
	inRegisters := t.b.Start(t.f, t.params, nil)
	t.bindInstance(inRegisters[0])
	args, offset := make([]ssa.Value, len(types)), c.StackArgs
	for i, typ := range types {
		if stacked[i] {
			args[i] = t.b.Load(ssa.OpLoad, typ, inHost(t.libraryField(abi.LibraryHostSP), offset))
			offset += cStackSlot
		} else {
			args[i], inRegisters = inRegisters[0], inRegisters[1:]
		}
	}
	return args
}

// exportToC generates the function named by ExportSymbol or by SetterSymbol.
func (t *Translator) exportToC(export wasm.Export) {
	switch export.Kind {
	case wasm.KindFunc:
		t.exportFunction(export.Index)
	case wasm.KindGlobal:
		switch {
		case t.f.Name == t.unit.SetterSymbol(export):
			t.exportSetter(export.Index)
		case t.unit.HasAccessors(export):
			t.exportGetter(export.Index)
		default:
			t.bindInstance(t.b.Start(t.f, onePointer, onePointer)[0])
			t.b.Return(t.addressOf(t.globalCell(export.Index)))
		}
	case wasm.KindMemory:
		params := t.b.Start(t.f, twoPointers, onePointer)
		t.bindInstance(params[0])
		t.storeUnlessNull(params[1], t.currentSize(export.Index))
		t.b.Return(t.field(t.memoryObject(export.Index), abi.MemoryBase, t.unit.sizeHeap(export.Index)))
	}
}

func (t *Translator) exportFunction(index uint32) {
	sig := t.signatureOf(index)
	args := t.startFromC(cParams(1, sig))[1:]
	typ := t.module.FuncType(index)
	for i, param := range typ.Params {
		switch {
		case param == wasm.I32:
			t.push(t.wrap(args[i]))
		case param == wasm.V128:
			t.push(t.b.Load(ssa.OpLoad, ssa.V128, inHost(args[i], 0)))
		case param.IsRef():
			t.push(t.referenceFromC(args[i], param))
		default:
			t.push(args[i])
		}
	}
	t.callFunction(index)
	t.returnToC(typ.Results, args[len(sig.params):])
}

// exportGetter generates func(instance, *result) for a global that holds a reference.
func (t *Translator) exportGetter(index uint32) {
	place := t.startFromC(twoPointers)[1]
	t.push(t.globalGet(index))
	t.returnToC([]wasm.ValType{t.module.Globals[index].Type}, []ssa.Value{place})
}

// exportSetter generates the function named by SetterSymbol.
func (t *Translator) exportSetter(index uint32) {
	value := t.startFromC(twoPointers)[1]
	t.globalSet(index, t.referenceFromC(value, t.module.Globals[index].Type))
	t.b.Return()
}

// returnToC stores the values on the stack at the places that C gave.
func (t *Translator) returnToC(types []wasm.ValType, places []ssa.Value) {
	// Making a handle can fail, and then no result may have been stored.
	for i, typ := range types {
		if t.unit.isRef(typ) {
			// A result that C ignores must not be kept alive.
			t.stack[i] = t.referenceToC(t.b.Select(t.isZero(places[i]), t.zeroOf(ssa.Ref), t.stack[i]), typ)
		}
	}
	for i, place := range places {
		t.storeUnlessNull(place, t.stack[i])
	}
	t.b.Return()
}

func (t *Translator) storeUnlessNull(address, value ssa.Value) {
	store, next := t.f.NewBlock(), t.f.NewBlock()
	t.b.Branch(t.b.Cmp(ssa.Ne, address, t.i64(0)), store, next)
	t.b.SetBlock(store)
	t.b.Store(inHost(address, 0), value)
	t.b.Jump(next)
	t.b.SetBlock(next)
}

// importFromC generates the function that guest code calls for an import.
func (t *Translator) importFromC(index uint32) {
	sig, typ := t.signatureOf(index), t.module.FuncType(index)
	params := slices.Clone(t.startGuest(sig))
	t.checkStack()
	depth := t.libraryField(abi.LibraryHostDepth)
	t.trapIf(ssa.GeU, depth, t.i64(abi.MaxHostDepth), abi.TrapStackExhausted)

	args := []ssa.Value{t.instance, t.libraryField(abi.LibraryUser)}
	for i, param := range params {
		switch sig.params[i] {
		case ssa.V128:
			param = t.inFrame(param)
		case ssa.Ref:
			param = t.referenceToC(param, typ.Params[i])
		}
		args = append(args, param)
	}
	// An import that sets no result must not show the guest what was on the stack.
	for range sig.results {
		args = append(args, t.inFrame(t.f.VectorConst([vectorSize]byte{})))
	}

	t.b.Store(inHost(t.instance, abi.LibraryHostDepth), t.offsetBy(depth, 1))
	code := t.callC(t.unit.options.Library.Slots[index], cParams(2, sig), args)
	t.b.Store(inHost(t.instance, abi.LibraryHostDepth), depth)

	t.leaveGuestIf(code, code)
	for i, place := range args[2+len(params):] {
		if result := typ.Results[i]; result.IsRef() {
			t.push(t.referenceFromC(t.b.Load(ssa.OpLoad, ssa.I64, inHost(place, 0)), result))
		} else {
			t.push(t.b.Load(ssa.OpLoad, sig.results[i], inHost(place, 0)))
		}
	}
	t.returnFromGuest(len(sig.results))
}

// leaveGuestIf makes the innermost call from C return a code, if cond is not zero.
func (t *Translator) leaveGuestIf(cond, code ssa.Value) {
	failed, succeeded := t.f.NewBlock(), t.f.NewBlock()
	t.b.Branch(cond, failed, succeeded)
	t.b.SetBlock(failed)
	t.callRuntime("runtime.leaveGuest", ssa.HeapAll, t.instance, code)
	t.trap(abi.TrapUnreachable)
	t.b.SetBlock(succeeded)
}

// inFrame returns the address of a copy of a vector.
func (t *Translator) inFrame(vector ssa.Value) ssa.Value {
	slot := t.b.Slot(vectorSize)
	t.b.Store(inHost(slot, 0), vector)
	return slot
}

// callC calls the function in a slot on the host's stack, and returns its code.
func (t *Translator) callC(slot int, types []ssa.Type, args []ssa.Value) ssa.Value {
	var inRegisters, onStack []ssa.Value
	for i, stacked := range t.unit.options.Library.C.onStack(types) {
		if stacked {
			onStack = append(onStack, args[i])
		} else {
			inRegisters = append(inRegisters, args[i])
		}
	}
	sp := t.offsetBy(t.libraryField(abi.LibraryHostSP), -int64(len(onStack))*cStackSlot&^15)
	// From the top down, so as not to step over the guard of the host's stack.
	for i, arg := range slices.Backward(onStack) {
		t.b.Store(inHost(sp, int64(i)*cStackSlot), arg)
	}
	t.b.Store(inHost(t.instance, abi.LibraryHostArgs), sp)
	t.b.Store(inHost(t.instance, abi.LibraryHostFunc), t.libraryField(abi.SizeofLibrary+int64(slot)*pointerSize))
	code := t.b.Call(t.f.Addr("runtime.callHost"), ssa.HeapAll, []ssa.Type{ssa.I32}, inRegisters...)[0]
	t.b.MarkSafepoint()
	return code
}
