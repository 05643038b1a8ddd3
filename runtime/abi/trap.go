package abi

// Trap is the reason guest code was stopped. Zero means that it was not.
type Trap uint32

// The traps.
const (
	TrapUnreachable Trap = iota + 1
	TrapMemoryBounds
	TrapTableBounds
	TrapUndefinedElement
	TrapUninitializedElement
	TrapCallType
	TrapDivideByZero
	TrapIntegerOverflow
	TrapInvalidConversion
	TrapStackExhausted
	TrapOutOfMemory // while instantiating, or allocating an object
	TrapNullReference
	TrapNullFunction
	TrapNullStruct
	TrapNullArray
	TrapNullI31
	TrapNullException
	TrapCast
	TrapArrayBounds
	TrapUnalignedAtomic
	TrapUnsharedMemory
	TrapUncaughtException

	// NumTraps is one more than the highest code.
	NumTraps
)

// Exit statuses of an executable, other than the guest's own.
const (
	ExitTrap    = 134 // as after abort
	ExitTimeout = 124 // as from the timeout command
	ExitStartup = 126 // the guest never ran: a grant is missing, or the CPU is too old
)

// Message describes the trap in the words of the specification's test suite.
func (t Trap) Message() string {
	switch t {
	case 0:
		return "no trap"
	case TrapUnreachable:
		return "unreachable"
	case TrapMemoryBounds:
		return "out of bounds memory access"
	case TrapTableBounds:
		return "out of bounds table access"
	case TrapUndefinedElement:
		return "undefined element"
	case TrapUninitializedElement:
		return "uninitialized element"
	case TrapCallType:
		return "indirect call type mismatch"
	case TrapDivideByZero:
		return "integer divide by zero"
	case TrapIntegerOverflow:
		return "integer overflow"
	case TrapInvalidConversion:
		return "invalid conversion to integer"
	case TrapStackExhausted:
		return "call stack exhausted"
	case TrapOutOfMemory:
		return "out of memory"
	case TrapNullReference:
		return "null reference"
	case TrapNullFunction:
		return "null function reference"
	case TrapNullStruct:
		return "null structure reference"
	case TrapNullArray:
		return "null array reference"
	case TrapNullI31:
		return "null i31 reference"
	case TrapNullException:
		return "null exception reference"
	case TrapCast:
		return "cast failure"
	case TrapArrayBounds:
		return "out of bounds array access"
	case TrapUnalignedAtomic:
		return "unaligned atomic"
	case TrapUnsharedMemory:
		return "expected shared memory"
	case TrapUncaughtException:
		return "uncaught exception"
	}
	return "unknown trap"
}
