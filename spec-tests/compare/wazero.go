package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
)

const (
	// WazeroFeatures are the extensions that wazero has in full.
	WazeroFeatures = wasm.ExtendedConst | wasm.Annotations | wasm.TailCalls | wasm.Threads
	// wazeroPartly are those of which it refuses or misreads some uses, such as a select of such references.
	wazeroPartly = wasm.Exceptions | wasm.FunctionReferences
)

// newWazero starts wazero. Only an interruptible one heeds a context, at some
// cost in speed.
func newWazero(ctx context.Context, opts Options, interruptible bool) wazero.Runtime {
	config := wazero.NewRuntimeConfigInterpreter()
	if opts.OracleCompiler {
		config = wazero.NewRuntimeConfigCompiler()
	}
	config = config.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExtendedConst | experimental.CoreFeaturesTailCall |
		experimental.CoreFeaturesExceptionHandling | experimental.CoreFeaturesTypedFunctionReferences | experimental.CoreFeaturesThreads)
	return wazero.NewRuntimeWithConfig(ctx, config.WithDebugInfoEnabled(false).WithCloseOnContextDone(interruptible))
}

// wazeroCompile reports a refusal or a panic of wazero's as inconclusive.
func wazeroCompile(ctx context.Context, engine wazero.Runtime, binary []byte) (compiled wazero.CompiledModule, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err == nil {
			return
		}
		switch needed := neededOf(wasm.Supported&^WazeroFeatures, binary); {
		case needed&^wazeroPartly != 0:
			err = inconclusive("the module uses %v, which wazero cannot run; --oracle node can", needed&^wazeroPartly)
		case needed != 0:
			err = fmt.Errorf("%w; %s", wazeroFailure(err), partlyAdvice(needed))
		default:
			err = wazeroFailure(err)
		}
	}()
	return engine.CompileModule(ctx, binary)
}

// untilDone returns what run does, or ctx's error if that ends first. wazero heeds no
// context in a memory.atomic.wait, so a guest that can wait is left there.
func untilDone[T any](ctx context.Context, m *wasm.Module, run func() (T, error)) (none T, _ error) {
	if !slices.ContainsFunc(m.Memories, func(memory wasm.Memory) bool { return memory.Limits.Shared }) {
		return run()
	}
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = run()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func partlyAdvice(features wasm.Features) string {
	return fmt.Sprintf("wazero has only part of %v, and --oracle node has all", features)
}

// Doubt says why the oracle may be the side that is wrong about a module, or is empty.
func (opts Options) Doubt(m *wasm.Module) string {
	shaky := wazeroPartly
	switch {
	case opts.Node != nil:
		return ""
	case opts.OracleCompiler:
		shaky |= wasm.TailCalls | wasm.Threads
	}
	if needed := neededOf(shaky, wasm.Encode(m)); needed != 0 {
		return partlyAdvice(needed)
	}
	return ""
}

// neededOf returns those of some extensions that a valid module cannot do without.
func neededOf(features wasm.Features, binary []byte) (needed wasm.Features) {
	for feature := wasm.Features(1); feature <= features; feature <<= 1 {
		if features.Has(feature) {
			if _, err := wasm.Load(binary, wasm.Supported&^feature); err != nil {
				needed |= feature
			}
		}
	}
	return needed
}

func wazeroFailure(err error) error { return cannotRun("wazero", err) }

// wazeroTraps maps wazero's messages to traps. It has no typed errors for them.
var wazeroTraps = map[string]oracleTrap{
	"unreachable":                   {abi.TrapUnreachable},
	"out of bounds memory access":   {abi.TrapMemoryBounds},
	"invalid table access":          {abi.TrapTableBounds, abi.TrapUndefinedElement, abi.TrapUninitializedElement},
	"indirect call type mismatch":   {abi.TrapCallType},
	"integer divide by zero":        {abi.TrapDivideByZero},
	"integer overflow":              {abi.TrapIntegerOverflow},
	"invalid conversion to integer": {abi.TrapInvalidConversion},
	"stack overflow":                {abi.TrapStackExhausted},
	"null reference":                {abi.TrapNullReference, abi.TrapNullFunction, abi.TrapNullException},
	"unaligned atomic":              {abi.TrapUnalignedAtomic},
	"expected shared memory":        {abi.TrapUnsharedMemory},
	"uncaught exception":            {abi.TrapUncaughtException},
}

// wazeroError turns an error of wazero's into an oracle's.
func wazeroError(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errOracleTimeout
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	if strings.HasPrefix(line, "data[") && strings.HasSuffix(line, "out of bounds memory access") {
		return oracleTrap{abi.TrapMemoryBounds}
	}
	if i := strings.LastIndex(line, ": "); i >= 0 {
		line = line[i+len(": "):]
	}
	if trap, ok := wazeroTraps[line]; ok {
		return trap
	}
	return wazeroFailure(err)
}
