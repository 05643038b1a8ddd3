package ingot

import "io"

// Options says what to build. The zero value gives a fully optimised
// linux/amd64 executable whose guest sees no files and no environment.
type Options struct {
	// Name is what messages call the module, usually its file's path. The last
	// element is also the guest's argv[0] under [Cache.Command].
	Name string

	// Target is the OS/architecture pair to compile for: "linux/amd64".
	Target string
	// CPU is the oldest processor that the executable must run on:
	// "x86-64-v3", the default, or "x86-64-v2".
	CPU string
	// Level is how hard to optimise.
	Level Level
	// Workers is how many functions are compiled at once; zero means one per
	// core. It never changes the output.
	Workers int

	// Dirs are the directories that the guest may read and write.
	Dirs []Dir
	// Env holds the guest's environment variables, as NAME=VALUE.
	Env []string
	// InheritEnv also gives the guest the environment that the executable is
	// started in. Env wins where both set a variable.
	InheritEnv bool

	// Debug is for looking into the compiler itself.
	Debug Debug
}

// Level is an optimisation level. Every level gives the same behaviour.
type Level int

// The levels, named after the command's -O flag.
const (
	DefaultLevel Level = iota // O2
	O0
	O1
	O2
)

// Dir grants the guest a directory and everything beneath it.
type Dir struct {
	// Host is the directory's path. It is opened when the executable starts,
	// so a relative path is relative to the working directory then.
	Host string
	// Guest is the path by which the guest knows it. Empty means Host.
	Guest string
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
}
