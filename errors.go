package ingot

// OptionError reports [Options] that are wrong, such as an unknown target.
type OptionError struct {
	message string
}

func (e *OptionError) Error() string { return e.message }

// ModuleError reports a module that cannot be read, and the place.
type ModuleError struct {
	Problem Problem
	// Offset is the byte at which a binary module is at fault.
	Offset int64
	// Line and Column count from 1, in a text module. Otherwise they are 0.
	Line, Column int

	message string
}

func (e *ModuleError) Error() string { return e.message }

// Problem is a reason to refuse a module. A release may add more.
type Problem string

// The problems. The first two are the specification's.
const (
	Malformed   Problem = "malformed"   // it does not follow the format
	Invalid     Problem = "invalid"     // it fails validation
	Unsupported Problem = "unsupported" // it uses a feature that Ingot lacks
	TooLarge    Problem = "too large"   // it is past one of Ingot's limits
)

// EntryError reports a module that is not a command: it does not export a
// function "_start" that takes and returns nothing. Or it imports WASI's
// "thread-spawn", and lacks the export or the imported memories that a new thread needs.
type EntryError struct {
	message string
}

func (e *EntryError) Error() string { return e.message }

// ImportError reports every import that the output cannot supply. An executable has
// the functions of WASI preview 1, "thread-spawn" and shared memories; for an object
// file, see [CompileObject].
type ImportError struct {
	Imports []Import

	message string
}

func (e *ImportError) Error() string { return e.message }

// Import is something that a module needs. Its names come from the module, and
// may be any text.
type Import struct {
	Module, Name string
	// Type is for people to read, such as "func (i32) -> ()".
	Type string
}

// InternalError reports a bug in Ingot. The process is unharmed.
type InternalError struct {
	// Func is the function being compiled, if any, and Pass the step that failed.
	Func, Pass string
	// Stack is the goroutine's trace if the compiler panicked.
	Stack []byte

	message string
}

func (e *InternalError) Error() string { return e.message }
