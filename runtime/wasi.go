package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// System is the world that one guest sees through WASI. Each Wasi function is
// the import of that name. Its pointers are offsets into the guest's memory, and
// it checks all of them before it has any effect.
//
// Other threads may run meanwhile (see wasi_shared.go). So a function reads each
// byte of the guest's memory once, before it checks it, and looks up a descriptor once.
type System struct {
	memory    *abi.Memory
	args, env []uintptr // of NUL-terminated strings
	replaying bool
	replay    abi.Replay

	descriptors []descriptor // in storage
	storage     region
	firstFree   int // no descriptor below it is free

	// Working space, kept here so that a call does not have to clear it.
	scratch region
	vectors [maxVectors]hostVector
	walkers [2]walker
}

// CommandSystem is an executable's one System.
var CommandSystem System

// BindMemory gives the system the guest's memory. Until then no pointer is valid.
func BindMemory(s *System, m *abi.Memory) { s.memory = m }

// span returns the host's address for a range of the guest's memory, or 0 if any
// of it is out of bounds, or where no 32-bit pointer can point. The size is at most
// a 32-bit count of small records.
func (s *System) span(address uint32, size uint64) uintptr {
	if s.memory == nil || uint64(address)+size > min(s.memory.Size, 1<<32) {
		return 0
	}
	return s.memory.Base + uintptr(address)
}

// put32 and put64 store at an address that span returned. It may be unaligned.
func put32(address uintptr, v uint32) { *(*uint32)(pointer(address)) = v }
func put64(address uintptr, v uint64) { *(*uint64)(pointer(address)) = v }

// open sets up a command's system from its settings, or exits saying why it cannot.
func (s *System) open(from *abi.Settings) {
	s.args, s.replaying = process.args, from.Replay
	for fd := range int32(3) {
		s.inherit(fd)
	}
	text := uintptr(unsafe.Pointer(from)) + unsafe.Sizeof(*from)
	for range from.Preopens {
		guest := afterString(text)
		s.preopen(text+1, stringAt(guest), *(*byte)(pointer(text)) == abi.DirReadOnly)
		text = afterString(guest)
	}
	s.setEnvironment(text, uintptr(from.Env), from.InheritEnv)
}
