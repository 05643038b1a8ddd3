package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// registers are those from which a backtrace starts.
type registers struct {
	pc           uintptr // within an instruction, or 0 for no backtrace
	sp, fp, link uintptr
}

// frame is what a frame pointer points to.
type frame struct {
	caller, returnAddress uintptr
}

// How a deep stack is abbreviated, in calls that were not inlined.
const (
	longestCycle = 16
	leastRepeats = 3
	firstCalls   = 40
	lastCalls    = 10
)

func onStack(address, size uintptr) bool {
	return stack.bottom <= address && address < stack.top && size <= stack.top-address
}

// record returns the frame record at fp, or nil. Since each record must point
// upwards, a chain ends even if it was interrupted halfway through a change.
func record(fp uintptr) *frame {
	if !onStack(fp, unsafe.Sizeof(frame{})) {
		return nil
	}
	f := (*frame)(pointer(fp))
	if f.caller != 0 && f.caller <= fp {
		return nil
	}
	return f
}

// named returns the first call from f outwards that a backtrace shows, or nil.
func named(f *frame) *frame {
	for f != nil && !codeIs(abi.CodeNamed, f.returnAddress-1) {
		f = record(f.caller)
	}
	return f
}

func (f *frame) outer(calls int) *frame {
	for ; f != nil && calls > 0; calls-- {
		f = named(record(f.caller))
	}
	return f
}

// warnBacktrace lists the guest's calls, innermost first. It must run on another stack.
func warnBacktrace(at *registers) {
	if codeIs(abi.CodeNamed, at.pc) {
		warnCall(at.pc)
	}
	// Every function that calls has a frame record, but the innermost may not.
	unlinked := frame{caller: at.fp, returnAddress: at.link}
	switch rule := returnRule(at.pc); rule {
	case abi.ReturnInFrame:
		warnCallers(named(record(at.fp)))
	case abi.ReturnInLinkRegister:
		warnCallers(named(&unlinked))
	default:
		const word = unsafe.Sizeof(at.sp)
		if slot := at.sp + uintptr(rule-abi.ReturnOnStack)*word; onStack(slot, word) {
			unlinked.returnAddress = *(*uintptr)(pointer(slot))
			warnCallers(named(&unlinked))
		}
	}
}

func warnCallers(f *frame) {
	for shown := 0; f != nil; {
		if shown >= firstCalls {
			f, shown = skipToLastCalls(f), 0
		}
		period, repeats := f.cycle()
		for range period {
			warnCall(f.returnAddress - 1)
			f = f.outer(1)
		}
		if shown += period; repeats > 0 {
			warnRepeats(period, repeats)
			f = f.outer(period * repeats)
		}
	}
}

// cycle finds a run of calls from f on that then recurs several times. Failing
// that, the run is f alone.
func (f *frame) cycle() (period, repeats int) {
	later := f
	for period = 1; period <= longestCycle; period++ {
		later = later.outer(1)
		same := 0
		for a, b := f, later; b != nil && a.returnAddress == b.returnAddress; a, b = a.outer(1), b.outer(1) {
			same++
		}
		if same >= leastRepeats*period {
			return period, same / period
		}
	}
	return 1, 0
}

func warnRepeats(period, repeats int) {
	if period == 1 {
		warn("    ... that call repeats ")
	} else {
		warn("    ... those ")
		warnNumber(uint64(period), 10)
		warn(" calls repeat ")
	}
	warnNumber(uint64(repeats), 10)
	warn(" more times\n")
}

func skipToLastCalls(f *frame) *frame {
	skipped := uint64(0)
	for ahead := f.outer(lastCalls); ahead != nil; ahead = ahead.outer(1) {
		f = f.outer(1)
		skipped++
	}
	if skipped > 0 {
		warn("    ... calls left out: ")
		warnNumber(skipped, 10)
		warn("\n")
	}
	return f
}

// warnCall describes the code at pc, and each call that it was inlined through.
func warnCall(pc uintptr) {
	var p place
	p.find(pc)
	for inlined := true; inlined; {
		file, line := p.file, uint64(p.line)
		inlined = p.frame != 0
		warn("    in ")
		warn(p.leave())
		if file == 0 {
			warn("\n        at offset 0x")
			warnNumber(line, 16)
		} else {
			warn("\n        at ")
			warn(p.text(file))
			if line != 0 {
				warn(":")
				warnNumber(line, 10)
			}
		}
		if inlined {
			warn(" (inlined)")
		}
		warn("\n")
	}
}
