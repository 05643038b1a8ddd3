package ingot

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/runtime/image"
)

// Options says what to build. The zero value gives a fully optimised
// Linux executable whose guest sees no files and no environment.
type Options struct {
	// Name is what messages call the module, usually its file's path. The last
	// element is also the guest's argv[0] under [Cache.Command].
	Name string

	// Target is the OS/architecture pair to compile for: "linux/amd64" or
	// "linux/arm64". The default is the one with the host's processor.
	Target string
	// CPU is the oldest processor that the executable must run on:
	// "x86-64-v3", the default, or "x86-64-v2". For arm64 there is only "armv8.0".
	CPU string
	// Level is how hard to optimise.
	Level Level
	// Workers is how many functions are compiled at once; zero means one per
	// core. It never changes the output.
	Workers int

	// Strip leaves out symbols, debugging tables and the backtraces of trap reports.
	Strip bool

	// Timeout, unless zero, ends the executable with [ExitTimeout] and a backtrace
	// that long after it starts. It adds nothing to the guest's code.
	Timeout time.Duration
	// MaxMemory, unless zero, is how many bytes each of the guest's memories can grow to.
	// Its tables may together take as many again, and so may its garbage-collected heap.
	MaxMemory uint64
	// StackSize is how many bytes the guest's calls can take before they trap.
	// Zero means 16 MiB for an executable, and 1 MiB for each instance of an object.
	StackSize uint64
	// GCStress makes every allocation in the garbage-collected heap collect it and
	// move what is live. It is very slow, and is for finding stale references.
	GCStress bool

	// Dirs are the directories that the guest may use.
	Dirs []Dir
	// Env holds the guest's environment variables, as NAME=VALUE.
	Env []string
	// InheritEnv also gives the guest the environment that the executable is
	// started in. Env wins where both set a variable.
	InheritEnv bool

	// ProfileGenerate, if set, makes the executable count its branches and calls,
	// and save a [Profile] at this path when it exits or traps. A relative path
	// is relative to the working directory then. The guest gains no access by it.
	ProfileGenerate string
	// ProfileUse holds profiles of the module to optimise for. Their counts are added.
	ProfileUse []Profile

	// Debug is for looking into the compiler itself.
	Debug Debug
}

// Level is an optimisation level. Every level gives the same behaviour.
// Empty means O2.
type Level string

// The levels, named after the command's -O flag.
const (
	O0 Level = "0"
	O1 Level = "1"
	O2 Level = "2"
)

// Dir grants the guest a directory and everything beneath it.
type Dir struct {
	// Host is the directory's path. It is opened when the executable starts,
	// so a relative path is relative to the working directory then.
	Host string
	// Guest is the path by which the guest knows it. Empty means Host.
	Guest string
	// ReadOnly refuses every change that the guest tries through this grant.
	ReadOnly bool
}

// Debug holds switches for studying the compiler. The names of passes and the
// form of what is printed may change in any release.
type Debug struct {
	// Disable names techniques and passes to leave out.
	Disable []string
	// Verify checks the IR after every pass, and the register allocation.
	Verify bool
	// PrintAfter names a pass whose result is written to Output: for every
	// function, or for those named PrintFunc if that is set.
	PrintAfter, PrintFunc string
	Output                io.Writer
	// Report, if set, receives the time that each pass took, and how many
	// spills, reloads and copies the register allocator left.
	Report io.Writer
}

// config checks the options, and returns those that concern code generation.
func (o Options) config() (compile.Config, error) {
	level, err := strconv.Atoi(string(cmp.Or(o.Level, O2)))
	if err != nil {
		return compile.Config{}, &OptionError{fmt.Sprintf("the optimisation level is %q, want 0 to %d", o.Level, compile.MaxLevel)}
	}
	cfg := compile.Config{
		Target: o.Target, CPU: o.CPU, Level: level, Workers: o.Workers, Strip: o.Strip,
		Disabled: compile.Set(o.Debug.Disable), Verify: o.Debug.Verify,
		PrintAfter: o.Debug.PrintAfter, PrintFunc: o.Debug.PrintFunc, Dump: o.Debug.Output, Report: o.Debug.Report,
	}
	_, grantErr := o.settings().Symbol()
	if err := cmp.Or(cfg.Check(), grantErr, o.checkProfileGenerate()); err != nil {
		return compile.Config{}, &OptionError{err.Error()}
	}
	return cfg, nil
}

func (o Options) settings() image.Settings {
	s := image.Settings{
		Env: o.Env, InheritEnv: o.InheritEnv, Timeout: o.Timeout, MaxMemory: o.MaxMemory, StackSize: o.StackSize, GCStress: o.GCStress,
	}
	for _, dir := range o.Dirs {
		s.Dirs = append(s.Dirs, image.Dir(dir))
	}
	return s
}
