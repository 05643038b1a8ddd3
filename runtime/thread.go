package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// Only a command that imports wasi.thread-spawn links the files thread*.go and
// wasi_shared.go. Package compile lists the functions there that stand in for others.
//
// A spawned thread is one mapping. From low addresses to high:
//
//	guard, stack, instance, thread
//
// The main thread keeps the stack that it has, and maps the rest.

// thread is the runtime's state for one of the guest's threads.
type thread struct {
	system System // first, since generated code passes the end of the instance to WASI

	id, argument uint32
	// parent waits here until the instance is made. After that it is nil.
	parent *latch
	// ending is set in the one thread that ends the program.
	ending bool

	mapping               region
	stackBottom, stackTop uintptr

	borrowed descriptor // what lookup last found
	held     region     // of pointers to the files that the current WASI call uses
	heldSize uintptr

	signalStack [len(signalStack)]byte
}

var threads struct {
	instanceSize   uintptr // 0 until the main thread is set up
	enter, release uintptr // generated functions of an instance

	numbering mutex
	lastID    uint32
	// slots holds Linux's number for each live thread, at its id modulo the length.
	// Linux writes the low half when the thread starts, and clears it when it has gone.
	slots [abi.MaxThreads]uintptr
}

const (
	// notRunning holds the slot of a thread that has not started, or has been stopped.
	notRunning = 0xffff_ffff
	// threadIDLimit is where the ids of wasi-threads end.
	threadIDLimit = 1 << 29

	spawnFailed = -6 // WASI's EAGAIN, negated
)

// What a new thread tells its parent.
const (
	instanceMade = iota + 1
	instanceFailed
)

func threadOf(s *System) *thread { return (*thread)(unsafe.Pointer(s)) }

func (t *thread) instance() uintptr { return uintptr(unsafe.Pointer(t)) - threads.instanceSize }
func (t *thread) slot() *uintptr    { return &threads.slots[t.id%abi.MaxThreads] }

// currentThread asks Linux for the signal stack. That is too slow for anything but
// the end of the program, but costs the rest of it no register.
func currentThread() *thread {
	var alternate [3]uintptr
	syscall3(sysSigaltstack, 0, uintptr(unsafe.Pointer(&alternate)), 0)
	return (*thread)(pointer(alternate[0] - unsafe.Offsetof(thread{}.signalStack)))
}

// StartThreads sets up the main thread, and returns its blank instance. For each
// later one, enter(instance) must make the instance, call ThreadBegin and run the
// guest; release(instance) must free what it made, or the part that it got to.
func StartThreads(instanceSize, enter, release uintptr) uintptr {
	const action = "set up threads"
	signals := blockSignals()
	instance := mustStart(action, "", mapMemory(0, instanceSize+unsafe.Sizeof(thread{}), protReadWrite, 0))
	threads.instanceSize, threads.enter, threads.release = instanceSize, enter, release
	t := (*thread)(pointer(instance + instanceSize))
	t.stackBottom, t.stackTop = stack.bottom, stack.top
	t.system.resemble(&CommandSystem)
	*t.slot() = uintptr(syscall3(sysGetpid, 0, 0, 0))
	mustStart(action, "", useSignalStack(t.signalStack[:]))
	mustStart(action, "", handleThreadSignals())
	changeMask(maskSet, signals&^(1<<(signalStop-1)), nil)
	return instance
}

// resemble gives a thread's System what never changes in another.
func (s *System) resemble(other *System) {
	s.memory, s.args, s.env = other.memory, other.args, other.env
	s.replaying = other.replaying
	s.replay = other.replay
}

// blockSignals leaves out only the one by which a full stack becomes a trap.
func blockSignals() (previous uintptr) {
	changeMask(maskSet, ^uintptr(1<<(signalSegfault-1)), &previous)
	return previous
}

// launch is what a parent passes to a new thread, at the top of its stack.
type launch struct {
	thread  *thread
	signals uintptr // to block, once it has a stack for the others
}

// ThreadSpawn is wasi.thread-spawn. It returns once the new instance is made, so
// that its data segments and start function come before whatever the caller does next.
func ThreadSpawn(s *System, argument uint32) int32 {
	const (
		// CLONE_VM, FS, FILES, SIGHAND, THREAD, SYSVSEM, PARENT_SETTID and CHILD_CLEARTID
		asThread = 0x100 | 0x200 | 0x400 | 0x800 | 0x1_0000 | 0x4_0000 | 0x10_0000 | 0x20_0000
	)
	t := mapThread()
	if t == nil {
		return spawnFailed
	}
	var outcome latch
	id := takeThreadID()
	t.id, t.argument, t.parent = id, argument, &outcome
	t.system.resemble(s)
	if id != 0 {
		top, signals := t.stackTop-unsafe.Sizeof(launch{}), blockSignals()
		*(*launch)(pointer(top)) = launch{t, signals}
		started := cloneThread(asThread, top, t.slot(), funcAddress(runThread)) > 0
		changeMask(maskSet, signals, nil)
		if started {
			if outcome.await(nil) == instanceFailed {
				return spawnFailed
			}
			return int32(id)
		}
		swapWord(t.slot(), 0)
	}
	syscall3(sysMunmap, t.mapping.base, t.mapping.size, 0)
	return spawnFailed
}

// mapThread returns a blank thread with its stack and instance, or nil.
func mapThread() *thread {
	const adviseNoHugePages = 15
	top := stackGuardSize + alignUp(uintptr(settings.StackSize), maxPageSize)
	size := top + threads.instanceSize + unsafe.Sizeof(thread{})
	mapped := mapMemory(0, size, protNone, mapStack)
	if mapped < 0 {
		return nil
	}
	base := uintptr(mapped)
	if syscall3(sysMprotect, base+stackGuardSize, size-stackGuardSize, protReadWrite) < 0 {
		syscall3(sysMunmap, base, size, 0)
		return nil
	}
	// Before 6.7, Linux may give even an idle stack 2 MiB.
	syscall3(sysMadvise, base, size, adviseNoHugePages)
	t := (*thread)(pointer(base + top + threads.instanceSize))
	t.mapping = region{base, size}
	t.stackBottom, t.stackTop = base+stackGuardSize, base+top
	return t
}

// takeThreadID returns the next id whose slot is free, or 0 if none is. The main
// thread has slot 0 for good, so no other gets the id 0.
func takeThreadID() (id uint32) {
	threads.numbering.lock()
	for step := uint32(1); step <= abi.MaxThreads; step++ {
		next := (threads.lastID + step) % threadIDLimit
		if slot := &threads.slots[next%abi.MaxThreads]; *slot == 0 {
			*slot, threads.lastID, id = notRunning, next, next
			break
		}
	}
	threads.numbering.unlock()
	return id
}

func runThread(l *launch) {
	t := l.thread
	if useSignalStack(t.signalStack[:]) == 0 {
		changeMask(maskSet, l.signals, nil)
		t.stopIfEnding() // it may have started too late for stopOthers to see it
		callC(threads.enter, t.instance(), 0)
	}
	t.exit()
}

// ThreadBegin lets the parent go on, and returns the arguments of wasi_thread_start.
func ThreadBegin(s *System) (id, argument uint32) {
	t := threadOf(s)
	t.parent.open(instanceMade)
	t.parent = nil
	return t.id, t.argument
}

// exit ends a spawned thread, and gives back all that it has.
func (t *thread) exit() {
	callC(threads.release, t.instance(), 0)
	t.system.scratch.release()
	t.held.release()
	if t.parent != nil {
		t.parent.open(instanceFailed)
	}
	blockSignals() // their stack is about to go
	exitThread(t.mapping.base, t.mapping.size)
}
