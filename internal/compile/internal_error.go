package compile

import (
	"fmt"
	"runtime/debug"
)

// InternalError is a bug in the compiler: a panic, or a failed self-check.
type InternalError struct {
	Func  string // being compiled, if any
	Pass  string
	Cause any
	Stack []byte // of the panic, if it was one
}

func (e *InternalError) Error() string {
	if e.Func == "" {
		return fmt.Sprintf("internal compiler error in %s: %v", e.Pass, e.Cause)
	}
	return fmt.Sprintf("internal compiler error in function %q, pass %s: %v", e.Func, e.Pass, e.Cause)
}

// Guard runs a stage that works on a whole module, and turns its panic into an
// *InternalError.
func Guard(stage string, run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &InternalError{Pass: stage, Cause: cause, Stack: debug.Stack()}
		}
	}()
	return run()
}
