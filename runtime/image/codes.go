package image

import (
	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
)

// Code is something that a call into an object file can return.
type Code struct {
	Macro   string
	Value   abi.Trap
	Message string
}

func trapCode(macro string, trap abi.Trap) Code { return Code{macro, trap, trap.Message()} }

// Codes lists them. Neither a macro nor its value may ever change.
var Codes = []Code{
	trapCode("INGOT_OK", 0),
	trapCode("INGOT_TRAP_UNREACHABLE", abi.TrapUnreachable),
	trapCode("INGOT_TRAP_MEMORY_BOUNDS", abi.TrapMemoryBounds),
	trapCode("INGOT_TRAP_TABLE_BOUNDS", abi.TrapTableBounds),
	trapCode("INGOT_TRAP_UNDEFINED_ELEMENT", abi.TrapUndefinedElement),
	trapCode("INGOT_TRAP_UNINITIALIZED_ELEMENT", abi.TrapUninitializedElement),
	trapCode("INGOT_TRAP_CALL_TYPE", abi.TrapCallType),
	trapCode("INGOT_TRAP_DIVIDE_BY_ZERO", abi.TrapDivideByZero),
	trapCode("INGOT_TRAP_INTEGER_OVERFLOW", abi.TrapIntegerOverflow),
	trapCode("INGOT_TRAP_INVALID_CONVERSION", abi.TrapInvalidConversion),
	trapCode("INGOT_TRAP_STACK_EXHAUSTED", abi.TrapStackExhausted),
	trapCode("INGOT_TRAP_OUT_OF_MEMORY", abi.TrapOutOfMemory),
	trapCode("INGOT_TRAP_NULL_REFERENCE", abi.TrapNullReference),
	trapCode("INGOT_TRAP_NULL_FUNCTION", abi.TrapNullFunction),
	trapCode("INGOT_TRAP_NULL_STRUCT", abi.TrapNullStruct),
	trapCode("INGOT_TRAP_NULL_ARRAY", abi.TrapNullArray),
	trapCode("INGOT_TRAP_NULL_I31", abi.TrapNullI31),
	trapCode("INGOT_TRAP_NULL_EXCEPTION", abi.TrapNullException),
	trapCode("INGOT_TRAP_CAST", abi.TrapCast),
	trapCode("INGOT_TRAP_ARRAY_BOUNDS", abi.TrapArrayBounds),
	trapCode("INGOT_TRAP_UNALIGNED_ATOMIC", abi.TrapUnalignedAtomic),
	trapCode("INGOT_TRAP_UNSHARED_MEMORY", abi.TrapUnsharedMemory),
	trapCode("INGOT_TRAP_UNCAUGHT_EXCEPTION", abi.TrapUncaughtException),
	{"INGOT_TRAP_EXIT", abi.CodeExit, "the guest exited"},
	{"INGOT_ERROR_MISSING_IMPORT", abi.CodeMissingImport, "an imported function is NULL"},
	{"INGOT_ERROR_BAD_GRANT", abi.CodeBadGrant, "a granted directory or stream cannot be opened"},
	{"INGOT_ERROR_UNSUPPORTED_CPU", abi.CodeUnsupportedCPU, "the processor is older than the object's --cpu"},
	{"INGOT_ERROR_BAD_REFERENCE", abi.CodeBadReference, "a reference from the host is released, null or of the wrong type"},
	{"INGOT_TRAP_HOST", abi.CodeHost, "trap raised by the host"},
}

// Messages encodes abi.MessagesSymbol.
func Messages() *obj.Symbol {
	var messages [abi.CodeHost + 1]string
	for _, code := range Codes {
		messages[code.Value] = code.Message
	}
	var data []byte
	for _, message := range messages {
		data = append(append(data, message...), 0)
	}
	return &obj.Symbol{Name: abi.MessagesSymbol, Section: obj.ReadOnly, Align: 1, Bytes: data}
}
