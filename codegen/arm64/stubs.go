package arm64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// stubs holds the code that the runtime cannot write in Go. runtime/intrinsics.go
// declares it.
var stubs = map[string]func(*assembler){
	"_start":               (*assembler).entry,
	"runtime.enterKernel":  (*assembler).enterKernel,
	"runtime.callC":        (*assembler).callC,
	"runtime.switchStack":  (*assembler).switchStack,
	"runtime.cloneThread":  (*assembler).cloneThread,
	"runtime.exitThread":   (*assembler).exitThread,
	"runtime.signalReturn": (*assembler).signalReturn,
	"runtime.Protect":      (*assembler).protect,
	"runtime.Throw":        (*assembler).throw,
	"runtime.unwind":       (*assembler).unwind,
	"runtime.Move":         (*assembler).moveBytes,
	"runtime.Fill":         (*assembler).fillBytes,
	"runtime.enterGuest":   (*assembler).enterGuest,
	"runtime.leaveGuest":   (*assembler).leaveGuest,
	"runtime.callHost":     (*assembler).callHost,
	"runtime.callHandler":  (*assembler).callHandler,
	"runtime.callerFrame":  (*assembler).callerFrame,
	"runtime.swapWord":     (*assembler).swapWord,
	"runtime.checkedNew":   (*assembler).checkedNew,
}

// recoverySymbol holds the stack pointer of the innermost Protect.
const recoverySymbol = "runtime.recovery"

// stub returns the part of the runtime that has this name and is written in
// machine code, or nil if there is none.
func stub(name string) *obj.Symbol {
	if name == recoverySymbol {
		return &obj.Symbol{Name: name, Section: obj.Zero, Align: 8, Size: 8}
	}
	write := stubs[name]
	for code := abi.TrapUnreachable; code < abi.NumTraps; code++ {
		if name == codegen.TrapSymbol(uint8(code)) {
			write = func(a *assembler) { a.trap(code) }
		}
	}
	if write == nil {
		return nil
	}
	var a assembler
	a.Reset(1)
	write(&a)
	return a.Finish(name, functionAlign, branchEncoder{}).Symbol
}

func (a *assembler) entry() {
	a.moveImm(memoryBase, abi.FixedMemoryBase)
	a.moveImm(fp, 0)
	a.SetFrameState(obj.FrameState{Kind: obj.Outermost})
	a.addImm(x0, sp, 0)
	a.callSymbol("runtime.start")
	a.Word(wordUDF)
}

// shiftArguments moves the first argument to x8, and the next n down by one.
func (a *assembler) shiftArguments(n ssa.Reg) {
	a.copy(x8, x0)
	for r := range n {
		a.copy(r, r+1)
	}
}

func (a *assembler) enterKernel() {
	a.shiftArguments(6)
	a.Word(wordSVC)
	a.Word(wordRET)
}

func (a *assembler) callC() {
	a.link()
	a.shiftArguments(2)
	a.callRegister(x8)
	a.op(opsOrr.reg, width(4), x0, zr, x0) // C leaves the upper half undefined
	a.unlink()
	a.Word(wordRET)
}

func (a *assembler) switchStack() {
	a.addImm(sp, x0, 0)
	a.moveImm(fp, 0)
	a.SetFrameState(obj.FrameState{Kind: obj.Outermost})
	a.callRegister(x1)
	a.Word(wordUDF)
}

func (a *assembler) systemCall(number uint64) {
	a.moveImm(x8, number)
	a.Word(wordSVC)
}

// cloneThread relies on the new thread starting with the same registers. Linux
// ignores x3, which holds the function, since the flags set no thread pointer.
func (a *assembler) cloneThread() {
	const clone = 220
	child := a.NewLabel()
	a.copy(x4, x2)
	a.systemCall(clone)
	a.jump(ifZero(x0, 8), child)
	a.Word(wordRET)
	a.bind(child)
	a.moveImm(fp, 0)
	a.SetFrameState(obj.FrameState{Kind: obj.Outermost})
	a.addImm(x0, sp, 0)
	a.callRegister(x3)
	a.Word(wordUDF)
}

func (a *assembler) exitThread() {
	const munmap, exit = 215, 93
	a.systemCall(munmap)
	a.moveImm(x0, 0)
	a.systemCall(exit)
	a.Word(wordUDF)
}

// signalReturn has the form that debuggers look for.
func (a *assembler) signalReturn() {
	const rtSigreturn = 139
	a.op(opMovz, width(8)|halfword(rtSigreturn, 0), x8)
	a.Word(wordSVC)
}

// protected is the record that protect pushes: a frame, the callee-saved
// registers, and the record before it, which passes through x3.
var protected = append(append([]ssa.Reg{fp, lr}, span(firstSaved, memoryBase-1)...), x3)

// protect leaves through unwind whether or not a trap occurs.
func (a *assembler) protect() {
	a.page(x4, recoverySymbol, 0)
	a.accessSymbol(load(x3, 8), x4, recoverySymbol, 0)
	a.push(protected...)
	a.addImm(fp, sp, 0)
	a.SetFrameState(obj.FrameState{Kind: obj.Linked})
	a.accessSymbol(store(fp, 8), x4, recoverySymbol, 0)
	a.shiftArguments(2)
	a.callRegister(x8)
	a.moveImm(x0, 0)
	a.jumpToSymbol("runtime.unwind")
}

func (a *assembler) unwind() {
	a.page(x4, recoverySymbol, 0)
	a.accessSymbol(load(x3, 8), x4, recoverySymbol, 0)
	a.addImm(sp, x3, 0)
	a.pop(protected...)
	a.accessSymbol(store(x3, 8), x4, recoverySymbol, 0)
	a.moveImm(memoryBase, abi.FixedMemoryBase) // the stack may have run out in C code that borrowed it
	a.Word(wordRET)
}

func (a *assembler) trap(code abi.Trap) {
	a.moveImm(x0, uint64(code))
	a.link()
	a.copy(x1, fp)
	a.callSymbol("runtime.trapped")
	a.Word(wordUDF)
}
