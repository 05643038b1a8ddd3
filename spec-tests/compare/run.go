package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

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
	executable, err := compile.Command(ctx, opts.Config, m, image.Settings{Dirs: box.dirs, Env: inv.Env, Replay: true})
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

func runOracle(ctx context.Context, opts Options, m *wasm.Module, inv Invocation, box *sandbox) (ending, error) {
	// Checking for interruption makes the compiler's code several times slower.
	oracle := newOracle(ctx, opts, opts.Timeout != 0 || !opts.OracleCompiler)
	defer oracle.Close(ctx) //nolint:errcheck // its files are unbuffered
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, oracle); err != nil {
		return ending{}, oracleFailure(err)
	}
	compiled, err := oracleCompile(ctx, oracle, wasm.Encode(m))
	if err != nil {
		return ending{}, err
	}
	mounts := wazero.NewFSConfig()
	for _, dir := range box.dirs {
		root, err := os.OpenRoot(dir.Host)
		if err != nil {
			return ending{}, err
		}
		defer root.Close() //nolint:errcheck // it was only read
		mounts = mounts.(sysfs.FSConfig).WithSysFSMount(confinedFS{sysfs.DirFS(dir.Host), root}, dir.Name())
	}
	limited, cancel := opts.limit(ctx)
	defer cancel()
	_, err = oracle.InstantiateModule(limited, compiled, oracleConfig(inv, box).WithFSConfig(mounts))

	exit, exited := errors.AsType[*sys.ExitError](err)
	switch {
	case err == nil:
		return ending{}, nil
	case ctx.Err() != nil:
		return ending{}, ctx.Err()
	case limited.Err() != nil:
		return ending{}, inconclusive("wazero did not finish in %v", opts.Timeout)
	case exited:
		return ending{code: int(uint8(exit.ExitCode()))}, nil // all that a process can report
	case oracleTrap(err) != 0:
		return ending{trap: oracleTrap(err)}, nil
	}
	return ending{}, oracleFailure(err)
}

func oracleConfig(inv Invocation, box *sandbox) wazero.ModuleConfig {
	const second = 1_000_000_000
	replay := new(replayReader)
	config := wazero.NewModuleConfig().WithName("").WithArgs(inv.Args...).
		WithStdin(box.stdin).WithStdout(box.stdout).WithStderr(box.stderr).
		WithRandSource(replay).
		WithNanotime(func() int64 { return int64(replay.Monotonic()) }, abi.ReplayTick).
		WithNanosleep(func(ns int64) { replay.Sleep(uint64(ns)) }).
		WithWalltime(func() (int64, int32) {
			now := replay.Realtime()
			return int64(now / second), int32(now % second)
		}, abi.ReplayTick)
	for _, pair := range inv.Env {
		name, value, _ := strings.Cut(pair, "=")
		config = config.WithEnv(name, value)
	}
	return config
}

// replayReader reads a replay's random bytes.
type replayReader struct{ abi.Replay }

func (r *replayReader) Read(p []byte) (int, error) {
	r.Random(p)
	return len(p), nil
}
