package arm64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// The stubs that stand between C and an instance, which is in x0.
// runtime/library_intrinsics.go says what each does.

// PositionIndependent has nothing to change: every address counts from the code's own.
func (t *target) PositionIndependent() codegen.Embedder { return t }

// What enterGuest pushes below its frame record, in this order. The integers
// include the abi.Library.HostSP of the call before, which passes through outerSP.
var (
	hostFloats = span(v0+8, v0+15)
	hostInts   = append([]ssa.Reg{outerSP, zr}, span(firstSaved, memoryBase)...)
)

const outerSP, temporary ssa.Reg = 9, 10

func (*target) CArguments() (ints, floats int, stackOffset int64) {
	return 8, 8, 8 * int64(len(hostInts)+len(hostFloats)+2)
}

func (*target) Entry(name, body string) *obj.Symbol {
	var a assembler
	a.Reset(1)
	a.addressOf(x8, body)
	a.jumpToSymbol("runtime.enterGuest")
	return a.Finish(name, functionAlign, branchEncoder{}).Symbol
}

// storeSP and loadSP move the stack pointer to and from a field of the instance.
func (a *assembler) storeSP(field int64) {
	a.addImm(temporary, sp, 0)
	a.access(store(temporary, 8), x0, field)
}

func (a *assembler) loadSP(field int64) {
	a.access(load(temporary, 8), x0, field)
	a.addImm(sp, temporary, 0)
}

func (a *assembler) enterGuest() {
	a.link()
	a.push(hostFloats...)
	a.access(load(outerSP, 8), x0, abi.LibraryHostSP)
	a.push(hostInts...)
	a.storeSP(abi.LibraryHostSP)
	a.loadSP(abi.LibraryGuestSP)
	a.addressOf(lr, "runtime.enterGuest")
	a.push(fp, lr, x0, zr)
	a.addImm(fp, sp, 0)
	a.SetFrameState(obj.FrameState{Kind: obj.Relinked})
	a.copy(firstSaved, x0)
	a.moveImm(memoryBase, abi.FixedMemoryBase) // compiled code makes nearby constants from it
	a.callRegister(x8)
	a.copy(x0, firstSaved)
	a.moveImm(x1, 0)
	a.leaveGuest()
}

func (a *assembler) leaveGuest() {
	a.loadSP(abi.LibraryHostSP)
	a.pop(hostInts...)
	a.access(store(outerSP, 8), x0, abi.LibraryHostSP)
	a.pop(hostFloats...)
	a.unlink()
	a.copy(x0, x1)
	a.Word(wordRET)
}

func (a *assembler) callHost() {
	a.link()
	a.access(load(outerSP, 8), x0, abi.LibraryGuestSP)
	a.push(outerSP, x0)
	a.storeSP(abi.LibraryGuestSP)
	a.loadSP(abi.LibraryHostArgs)
	a.access(load(x8, 8), x0, abi.LibraryHostFunc)
	a.callRegister(x8)
	a.op(opsOrr.reg, width(4), x0, zr, x0) // C leaves the upper half undefined
	a.addImm(sp, fp, -16)
	a.pop(outerSP, x1)
	a.access(store(outerSP, 8), x1, abi.LibraryGuestSP)
	a.unlink()
	a.Word(wordRET)
}

func (a *assembler) callHandler() {
	a.link()
	a.shiftArguments(3)
	a.callRegister(x8)
	a.unlink()
	a.Word(wordRET)
}

func (a *assembler) callerFrame() {
	a.copy(x0, fp)
	a.Word(wordRET)
}

func (a *assembler) swapWord() {
	const ldaxrX2X0, stlxrW3X1X0 = 0xc85ffc02, 0xc803fc01
	again := a.NewLabel()
	a.bind(again)
	a.Word(ldaxrX2X0)
	a.Word(stlxrW3X1X0)
	a.jump(ifZero(x3, 4).negated(), again)
	a.copy(x0, x2)
	a.Word(wordRET)
}

// checkedNew has nothing to check.
func (a *assembler) checkedNew() { a.jumpToSymbol("runtime.libraryNew") }
