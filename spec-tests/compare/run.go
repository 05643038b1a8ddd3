package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

func (opts Options) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if opts.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, opts.Timeout)
}

// runIngot builds and runs the executable that "ingot build" would give, but
// for its clock and random bytes.
func runIngot(ctx context.Context, opts Options, m *wasm.Module, inv Invocation, box *sandbox) (ending, error) {
	executable, err := compile.Command(ctx, opts.Config, m, image.Settings{Dirs: box.dirs, Env: inv.Env, Replay: true, GCStress: opts.Config.GCStress})
	if err != nil {
		return ending{}, err
	}
	path := filepath.Join(box.root, "executable")
	if err := exefile.Write(path, executable); err != nil {
		return ending{}, err
	}
	limited, cancel := opts.limit(ctx)
	defer cancel()
	cmd, err := machine.Command(limited, opts.Config.Target, path, inv.Args)
	if err != nil {
		return ending{}, err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = box.stdin, box.stdout, box.stderr
	err = cmd.Run()
	switch {
	case ctx.Err() != nil || cmd.ProcessState == nil:
		return ending{}, errors.Join(ctx.Err(), err)
	case cmd.ProcessState.ExitCode() == abi.ExitTrap:
		return takeTrapReport(box.stderr)
	case cmd.ProcessState.Exited():
		return ending{code: cmd.ProcessState.ExitCode()}, nil
	case limited.Err() != nil:
		return ending{failure: fmt.Sprintf("a hang (still running after %v)", opts.Timeout)}, nil
	}
	return ending{failure: fmt.Sprintf("a crash (%v)", cmd.ProcessState)}, nil
}

// takeTrapReport removes the runtime's report of a trap from the end of the
// guest's own output. Without one, the guest chose the status itself.
func takeTrapReport(stderr *os.File) (ending, error) {
	const lead = "wasm trap: "
	output, err := os.ReadFile(stderr.Name())
	if start := bytes.LastIndex(output, []byte(lead)); start >= 0 {
		for trap := abi.Trap(1); trap < abi.NumTraps; trap++ {
			if bytes.HasPrefix(output[start:], []byte(lead+trap.Message()+"\n")) {
				return ending{trap: trap}, stderr.Truncate(int64(start))
			}
		}
	}
	return ending{code: abi.ExitTrap}, err
}

func runOracle(ctx context.Context, opts Options, m *wasm.Module, inv Invocation, box *sandbox) (oracleEnding, error) {
	run := runWazero
	if opts.Node != nil {
		run = runNode
	}
	code, err := run(ctx, opts, m, inv, box)
	trap, trapped := errors.AsType[oracleTrap](err)
	switch {
	case err == nil || trapped:
		return oracleEnding{code, trap}, nil
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, errOracleTimeout):
		err = inconclusive("%s did not finish in %v", opts.oracleName(), opts.Timeout)
	}
	return oracleEnding{}, err
}
