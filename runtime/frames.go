package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

//ingot:extern ingot.frames
var frameTable abi.FrameTable

// frameWalker visits the frames of a guest's stack from the innermost outwards,
// each as it stands during its call.
type frameWalker struct {
	cache   *abi.FrameCache
	callee  *frame
	fp      uintptr
	record  *abi.FrameRecord
	landing uintptr // or 0
	listed  uint32
}

// start makes next go to the caller of the function whose frame pointer is fp.
func (w *frameWalker) start(cache *abi.FrameCache, fp uintptr) { w.cache, w.fp = cache, fp }

// step moves to the caller, and reports false if that is not the guest's to unwind:
// there is none, or it is a host in C.
func (w *frameWalker) step() bool {
	w.callee = (*frame)(pointer(w.fp))
	at := w.callee.returnAddress
	if w.callee.caller == 0 || at == funcAddress(enterGuest) {
		return false
	}
	line := &w.cache.Lines[(at^at>>7)%uintptr(len(w.cache.Lines))]
	if line.ReturnAddress != at {
		lookUpCall(at, line)
	}
	w.fp, w.landing, w.listed = w.callee.caller, 0, 0
	w.record = (*abi.FrameRecord)(unsafe.Add(unsafe.Pointer(&frameTable), line.Record&^1))
	if line.Record&1 != 0 {
		w.listed = w.record.ListedRoots
	}
	if line.Landing != 0 {
		w.landing = at + uintptr(line.Landing)
	}
	return true
}

// next is step, but goes on past a host to the guest that called it.
func (w *frameWalker) next() bool {
	for !w.step() {
		if w.callee.returnAddress != funcAddress(enterGuest) {
			return false
		}
		// An entryFrame lies just under the stack's top, or else under callHost's frame.
		const entrySize, hostCallSize = 32, 16
		top := w.fp + entrySize
		if top == uintptr(unsafe.Pointer((*entryFrame)(pointer(w.fp)).library)) {
			return false
		}
		w.fp = top + hostCallSize
	}
	return true
}

func lookUpCall(returnAddress uintptr, line *abi.FrameCacheLine) {
	first := (*abi.FrameEntry)(unsafe.Add(unsafe.Pointer(&frameTable), unsafe.Sizeof(frameTable)))
	entries := unsafe.Slice(first, frameTable.Count)
	for len(entries) > 1 {
		if half := len(entries) / 2; relative(&entries[half].Address) <= returnAddress {
			entries = entries[half:]
		} else {
			entries = entries[:half]
		}
	}
	entry := &entries[0]
	line.ReturnAddress, line.Landing, line.Record = returnAddress, 0, entry.Record
	if relative(&entry.Address) == returnAddress {
		line.Landing, line.Record = entry.Landing, entry.Record|1
	}
}

func (w *frameWalker) saves() []abi.FrameSave {
	return unsafe.Slice((*abi.FrameSave)(unsafe.Add(unsafe.Pointer(w.record), unsafe.Sizeof(*w.record))), w.record.Saves)
}

func (w *frameWalker) rootCount() uint32 { return w.record.DenseRoots + w.listed }

// root returns where the frame holds one of its references.
func (w *frameWalker) root(i uint32) *uint32 {
	r := w.record
	if i >= r.DenseRoots {
		// A save is as large as a root's number.
		i = *(*uint32)(unsafe.Add(unsafe.Pointer(r), unsafe.Sizeof(*r)+4*uintptr(r.Saves+i-r.DenseRoots)))
	}
	return (*uint32)(pointer(w.fp + uintptr(r.RootBase) + 8*uintptr(i)))
}
