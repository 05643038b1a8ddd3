package ingot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/ingot-wasm/ingot/internal/launch"
)

// Cache keeps compiled executables on disk, so that a module is compiled only
// the first time it is run. The zero value is ready to use. Any number of
// goroutines and processes may share one.
type Cache struct {
	// Dir holds the executables, and is created if need be. Empty means "ingot"
	// in [os.UserCacheDir]. Whoever can write to it decides what is run.
	Dir string
}

// Command returns a command that runs the module with the given arguments. As
// with [exec.CommandContext], its streams are not yet connected, and it is
// killed when ctx is done. A trap ends it with the status [ExitTrap].
//
// The module is compiled unless the cache holds an undamaged executable made
// from the same bytes and options by the same program. Entries unused for
// thirty days are removed. Command needs Linux and, for a target that is not the
// host, qemu-user; without them its error is [errors.ErrUnsupported].
func (c Cache) Command(ctx context.Context, module []byte, opts Options, args ...string) (*exec.Cmd, error) {
	cfg, err := opts.config()
	if err != nil {
		return nil, err
	}
	if _, err := launch.Emulator(cfg.Target); err != nil {
		return nil, err
	}
	dir, err := c.open()
	if err != nil {
		return nil, fmt.Errorf("cache: %w", err)
	}
	key, err := cacheKey(module, opts)
	if err != nil {
		return nil, fmt.Errorf("cache: %w", err)
	}
	path := filepath.Join(dir, key)
	// Printing the IR is an effect that an entry cannot stand in for.
	if opts.Debug.PrintAfter != "" || opts.Debug.Report != nil || !useEntry(path) {
		exe, err := Compile(ctx, module, opts)
		if err != nil {
			return nil, err
		}
		trim(dir)
		if err := writeEntry(path, exe); err != nil {
			return nil, fmt.Errorf("cache: %w", err)
		}
	}
	// The guest has no business knowing where the cache is.
	name := filepath.Base(cmp.Or(opts.Name, "module"))
	return launch.Command(ctx, cfg.Target, path, append([]string{name}, args...))
}

// open creates the directory and returns its absolute path, which stays right
// if the caller sets the command's working directory.
func (c Cache) open() (string, error) {
	dir := c.Dir
	if dir == "" {
		parent, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(parent, "ingot")
	}
	// Private, because executables hold the values of Options.Env.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return filepath.Abs(dir)
}

// cacheKey digests everything that an executable depends on.
func cacheKey(module []byte, opts Options) (string, error) {
	compiler, err := compilerIdentity()
	if err != nil {
		return "", err
	}
	opts.Name, opts.Workers, opts.Debug.Output, opts.Debug.Report = "", 0, nil, nil
	digest := sha256.New()
	for _, profile := range opts.ProfileUse {
		fmt.Fprintf(digest, "%x ", sha256.Sum256(profile.Data))
	}
	opts.ProfileUse = nil
	fmt.Fprintf(digest, "%q %#v\n", compiler, opts)
	digest.Write(module)
	return hex.EncodeToString(digest.Sum(nil)), nil
}

// compilerIdentity tells this program from any other build of it. Versions
// alone would not do: every edit of a checkout has the same one.
var compilerIdentity = sync.OnceValues(func() (string, error) {
	// Unlike the program's path, this still names it after an upgrade.
	self, err := os.Stat("/proc/self/exe")
	if err != nil {
		return "", err
	}
	build, _ := debug.ReadBuildInfo()
	return fmt.Sprint(self.Size(), self.ModTime().UnixNano(), build), nil
})
