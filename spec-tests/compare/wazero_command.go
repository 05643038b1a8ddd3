package compare

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
)

func runWazero(ctx context.Context, opts Options, m *wasm.Module, inv Invocation, box *sandbox) (code int, err error) {
	// Checking for interruption makes the compiler's code several times slower.
	engine := newWazero(ctx, opts, opts.Timeout != 0 || !opts.OracleCompiler)
	defer engine.Close(ctx) //nolint:errcheck // its files are unbuffered
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, engine); err != nil {
		return 0, wazeroFailure(err)
	}
	compiled, err := wazeroCompile(ctx, engine, wasm.Encode(m))
	if err != nil {
		return 0, err
	}
	mounts := wazero.NewFSConfig()
	for _, dir := range box.dirs {
		root, err := os.OpenRoot(dir.Host)
		if err != nil {
			return 0, err
		}
		defer root.Close() //nolint:errcheck // it was only read
		mounts = mounts.(sysfs.FSConfig).WithSysFSMount(confinedFS{sysfs.DirFS(dir.Host), root}, dir.Name())
	}
	limited, cancel := opts.limit(ctx)
	defer cancel()
	config := wazeroConfig(inv, box).WithFSConfig(mounts)
	_, err = untilDone(limited, m, func() (api.Module, error) { return engine.InstantiateModule(limited, compiled, config) })

	exit, exited := errors.AsType[*sys.ExitError](err)
	switch {
	case err == nil:
		return 0, nil
	case limited.Err() != nil:
		return 0, errOracleTimeout
	case exited:
		return int(uint8(exit.ExitCode())), nil // all that a process can report
	}
	return 0, wazeroError(err)
}

func wazeroConfig(inv Invocation, box *sandbox) wazero.ModuleConfig {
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
