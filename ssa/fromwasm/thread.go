package fromwasm

import (
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

// With Options.Threads the runtime maps an instance for each thread, and that
// thread's WASI state directly after it. The module's memories are all imported,
// and every instance points to the same ones.

// ThreadEntry is the export that a spawned thread runs.
const ThreadEntry = "wasi_thread_start"

// The functions of a command that have no body in the module, by Function.index.
const (
	commandMain = iota
	threadEnter
	threadRelease
)

const (
	threadEnterSymbol   = "ingot.thread"
	threadReleaseSymbol = "ingot.release"
	memoriesSymbol      = "ingot.memories"
)

// commandEntries returns the functions at which a command's threads start.
func (u *Unit) commandEntries() []uint32 {
	if u.options.Threads {
		return []uint32{u.commandEntry(), u.threadEntry()}
	}
	return []uint32{u.commandEntry()}
}

func (u *Unit) threadEntry() uint32 {
	export, _ := u.module.Export(ThreadEntry)
	return export.Index
}

func (u *Unit) listCommandFunctions() {
	u.generate(abi.MainSymbol, mainFunction, commandMain)
	if u.options.Threads {
		u.generate(threadEnterSymbol, mainFunction, threadEnter)
		u.generate(threadReleaseSymbol, mainFunction, threadRelease)
		size := uint64(len(u.module.Memories)) * abi.SizeofMemory
		u.data = append(u.data, &obj.Symbol{Name: memoriesSymbol, Section: obj.Zero, Align: cacheLine, Size: size})
	}
}

func (t *Translator) sharedMemory(index uint32) ssa.Value {
	return t.offsetBy(t.f.Addr(memoriesSymbol), int64(index)*abi.SizeofMemory)
}

func (t *Translator) threadSystem() ssa.Value { return t.inInstance(t.unit.Layout.Size) }

// startThreads makes the main thread's instance, and the memories that all share.
func (t *Translator) startThreads() {
	u := t.unit
	if len(t.module.Memories) > 0 {
		t.callRuntime("runtime.BindMemory", ssa.HeapAll, t.f.Addr(u.options.HostContext), t.sharedMemory(u.HostMemory()))
	}
	t.instance = t.b.Call(t.f.Addr("runtime.StartThreads"), ssa.HeapAll, onePointer,
		t.i64(int64(u.Layout.Size)), t.f.Addr(threadEnterSymbol), t.f.Addr(threadReleaseSymbol))[0]
	for i := range uint32(len(t.module.Memories)) {
		t.createMemory(i, t.sharedMemory(i))
	}
	t.importMemories()
}

func (t *Translator) importMemories() {
	for i, offset := range t.unit.Layout.Memories {
		t.b.Store(ssa.Mem{Base: t.instance, Offset: int64(offset), Heap: privateHeap, Access: ssa.Free}, t.sharedMemory(uint32(i)))
	}
}

// enterThread generates the function that runs a spawned thread.
func (t *Translator) enterThread() {
	t.startOutside()
	t.importMemories()
	t.callInit()
	t.stack = append(t.stack, t.b.Call(t.f.Addr("runtime.ThreadBegin"), ssa.HeapAll, []ssa.Type{ssa.I32, ssa.I32}, t.threadSystem())...)
	t.callFunction(t.unit.threadEntry())
	t.b.Return()
}

// releaseThread generates the function that frees what an instance, perhaps only
// partly made, has outside itself.
func (t *Translator) releaseThread() {
	u := t.unit
	t.startOutside()
	for i, offset := range u.Layout.Tables {
		if u.tables[i].dynamic {
			t.callRuntime("runtime.TableRelease", ssa.HeapAll, t.inInstance(offset))
		}
	}
	t.callRuntime("runtime.ElementsRelease", ssa.HeapAll, t.inInstance(u.private.elements))
	if u.usesHeap {
		t.callRuntime("runtime.HeapRelease", ssa.HeapAll, t.heapAddress())
	}
	t.b.Return()
}
