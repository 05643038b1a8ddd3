package compare

import (
	"context"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// newOracle starts wazero. Only an interruptible one heeds a context, at some
// cost in speed.
func newOracle(ctx context.Context, opts Options, interruptible bool) wazero.Runtime {
	config := wazero.NewRuntimeConfigInterpreter()
	if opts.OracleCompiler {
		config = wazero.NewRuntimeConfigCompiler()
	}
	config = config.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExtendedConst)
	return wazero.NewRuntimeWithConfig(ctx, config.WithDebugInfoEnabled(false).WithCloseOnContextDone(interruptible))
}

// oracleCompile reports a refusal or a panic of wazero's as inconclusive.
func oracleCompile(ctx context.Context, oracle wazero.Runtime, binary []byte) (compiled wazero.CompiledModule, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil {
			err = oracleFailure(err)
		}
	}()
	return oracle.CompileModule(ctx, binary)
}

func oracleFailure(err error) error {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return inconclusive("wazero cannot run the module: %q", line)
}

// oracleTraps maps wazero's messages to traps. It has no typed errors for them.
var oracleTraps = map[string]abi.Trap{
	"unreachable":                   abi.TrapUnreachable,
	"out of bounds memory access":   abi.TrapMemoryBounds,
	"invalid table access":          abi.TrapTableBounds,
	"indirect call type mismatch":   abi.TrapCallType,
	"integer divide by zero":        abi.TrapDivideByZero,
	"integer overflow":              abi.TrapIntegerOverflow,
	"invalid conversion to integer": abi.TrapInvalidConversion,
	"stack overflow":                abi.TrapStackExhausted,
}

// oracleTrap returns the trap that an error of wazero's stands for, or 0.
func oracleTrap(err error) abi.Trap {
	line, _, _ := strings.Cut(err.Error(), "\n")
	if strings.HasPrefix(line, "data[") && strings.HasSuffix(line, "out of bounds memory access") {
		return abi.TrapMemoryBounds
	}
	if i := strings.LastIndex(line, ": "); i >= 0 {
		line = line[i+len(": "):]
	}
	return oracleTraps[line]
}

// sameTrap allows for wazero's having one trap for every fault of a table.
func sameTrap(ours, oracles abi.Trap) bool {
	if ours == abi.TrapUndefinedElement || ours == abi.TrapUninitializedElement {
		ours = abi.TrapTableBounds
	}
	return ours == oracles
}
