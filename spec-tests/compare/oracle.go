package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// oracle is a library under the other engine. Its exports are named by their
// positions. An error is an oracleTrap, errOracleTimeout or an Inconclusive.
type oracle interface {
	// restart replaces the instance by a new one.
	restart(ctx context.Context) error
	call(ctx context.Context, export int, args []machine.Value) ([]machine.Value, error)
	global(ctx context.Context, export int) (machine.Value, error)
	memorySize(export int) uint64
	// read returns as many bytes of a memory as there are in ours, which they most likely equal.
	read(ctx context.Context, export int, start uint64, ours []byte) ([]byte, error)
	close(ctx context.Context)
}

var errOracleTimeout = errors.New("out of time")

func (opts Options) oracleName() string {
	if opts.Node != nil {
		return "node"
	}
	return "wazero"
}

// moreRoom is advice for when the oracle has run out of stack or time.
func (opts Options) moreRoom() string {
	if opts.Node != nil || opts.OracleCompiler {
		return ""
	}
	return "; --oracle compiler has more stack than the interpreter, and is faster"
}

func cannotRun(engine string, err error) error {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return inconclusive("%s cannot run the module: %q", engine, line)
}

// oracleTrap lists those of Ingot's traps that one of the oracle's stands for.
type oracleTrap []abi.Trap

func (t oracleTrap) Error() string {
	messages := make([]string, len(t))
	for i, trap := range t {
		messages[i] = fmt.Sprintf("%q", trap.Message())
	}
	return "trap " + strings.Join(messages, " or ")
}

// allows takes zero, and an empty list, for no trap.
func (t oracleTrap) allows(ours abi.Trap) bool {
	return slices.Contains(t, ours) || len(t) == 0 && ours == 0
}

func exhausted(err error) bool {
	trap, _ := errors.AsType[oracleTrap](err)
	return trap.allows(abi.TrapStackExhausted) || errors.Is(err, machine.Trap(abi.TrapStackExhausted))
}

// hierarchy is the type that a Value of the reference type t has.
func hierarchy(m *wasm.Module, t wasm.ValType) wasm.ValType {
	return wasm.RefType(m.Top(t.Heap()), true)
}
