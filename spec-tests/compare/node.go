package compare

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/spec-tests/node"
	"github.com/ingot-wasm/ingot/wasm"
)

// nodeTraps maps V8's messages to traps.
var nodeTraps = map[string]oracleTrap{
	"unreachable":                                   {abi.TrapUnreachable},
	"memory access out of bounds":                   {abi.TrapMemoryBounds},
	"table index is out of bounds":                  {abi.TrapTableBounds, abi.TrapUndefinedElement},
	"null function":                                 {abi.TrapUninitializedElement},
	"function signature mismatch":                   {abi.TrapCallType, abi.TrapUninitializedElement},
	"divide by zero":                                {abi.TrapDivideByZero},
	"remainder by zero":                             {abi.TrapDivideByZero},
	"divide result unrepresentable":                 {abi.TrapIntegerOverflow},
	"float unrepresentable in integer range":        {abi.TrapIntegerOverflow, abi.TrapInvalidConversion},
	"Maximum call stack size exceeded":              {abi.TrapStackExhausted},
	"dereferencing a null pointer":                  {abi.TrapNullReference, abi.TrapNullFunction, abi.TrapNullStruct, abi.TrapNullArray, abi.TrapNullI31},
	"rethrowing null value":                         {abi.TrapNullException},
	"illegal cast":                                  {abi.TrapCast},
	"array element access out of bounds":            {abi.TrapArrayBounds},
	"operation does not support unaligned accesses": {abi.TrapUnalignedAtomic},
	"Atomics.wait cannot be called in this context": {abi.TrapUnsharedMemory},
	"uncaught exception":                            {abi.TrapUncaughtException},
	// Where both an array and its segment are at fault, V8 checks them in the other order.
	"data segment out of bounds":       {abi.TrapMemoryBounds, abi.TrapArrayBounds},
	"element segment out of bounds":    {abi.TrapTableBounds, abi.TrapArrayBounds},
	"requested new array is too large": {abi.TrapOutOfMemory, abi.TrapMemoryBounds, abi.TrapTableBounds},
}

// nodeError turns an error of package node's into an oracle's.
func nodeError(err error) error {
	const instantiating = "WebAssembly.Instance(): "
	message, _ := errors.AsType[node.Trap](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return errOracleTimeout
	case strings.HasPrefix(string(message), instantiating+"data segment") && strings.Contains(string(message), "out of bounds"):
		return oracleTrap{abi.TrapMemoryBounds} // the message has numbers
	}
	if trap, ok := nodeTraps[strings.TrimPrefix(string(message), instantiating)]; ok {
		return trap
	}
	return cannotRun("node", err)
}

// nodeLibrary is the oracle of a library under Node.js.
type nodeLibrary struct {
	*node.Library
	timeout time.Duration
}

func loadInNode(ctx context.Context, opts Options, m *wasm.Module) (oracle, error) {
	l, err := opts.Node.Load(ctx, m)
	if err != nil {
		return nil, cannotRun("node", err)
	}
	return nodeLibrary{l, opts.callTimeout()}, nil
}

func (n nodeLibrary) close(context.Context) { n.Close() }

func (n nodeLibrary) restart(ctx context.Context) error {
	if err := n.Revive(ctx); err != nil {
		return cannotRun("node", err)
	}
	ctx, cancel := context.WithTimeout(ctx, n.timeout)
	defer cancel()
	return nodeError(n.Instantiate(ctx))
}

func (n nodeLibrary) call(ctx context.Context, export int, args []machine.Value) ([]machine.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, n.timeout)
	defer cancel()
	results, err := n.Call(ctx, export, args)
	return results, nodeError(err)
}

func (n nodeLibrary) global(_ context.Context, export int) (machine.Value, error) {
	v, err := n.Global(export)
	return v, nodeError(err)
}

func (n nodeLibrary) memorySize(export int) uint64 { return n.MemorySize(export) }

func (n nodeLibrary) read(ctx context.Context, export int, start uint64, ours []byte) ([]byte, error) {
	bytes, err := n.Read(ctx, export, start, ours)
	return bytes, nodeError(err)
}

func runNode(ctx context.Context, opts Options, m *wasm.Module, inv Invocation, box *sandbox) (code int, err error) {
	ctx, cancel := opts.limit(ctx)
	defer cancel()
	code, err = opts.Node.Run(ctx, m, node.Command{
		Args: inv.Args, Env: inv.Env, Stdin: box.stdin.Name(), Stdout: box.stdout.Name(), Stderr: box.stderr.Name(),
	})
	return code, nodeError(err)
}
