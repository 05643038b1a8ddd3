package abi

// Symbols that the compiler defines for the runtime.
const (
	MainSymbol     = "ingot.main"     // instantiates a command, then calls its _start
	SettingsSymbol = "ingot.settings" // a Settings
	CodeMapSymbol  = "ingot.codemap"  // a CodeMap
)

// Version identifies the encodings of Settings and CodeMap.
const Version = 2

// Baseline is the least CPU that an executable needs.
type Baseline uint32

// The baselines.
const (
	BaselineAny Baseline = iota // nothing to check
	BaselineAMD64V2
	BaselineAMD64V3
)

// DefaultStackSize is the guest's stack when none is asked for. Only the part
// in use takes memory.
const DefaultStackSize = 16 << 20

// The modes of a preopened directory.
const (
	DirWritable = 'w'
	DirReadOnly = 'r'
)

// Settings holds what was decided when an executable was built. NUL-terminated
// strings follow it: for each preopened directory, its mode and host path in one
// and its guest path in the next, and then each NAME=VALUE of the environment.
type Settings struct {
	Version   uint32
	Baseline  Baseline
	StackSize uint64
	// The limits. Zero means none.
	Timeout     uint64 // in milliseconds
	MaxPages    uint64 // of a memory, and of a heap
	MaxElements uint64 // of a table

	Preopens   uint32
	Env        uint32
	InheritEnv bool // pass on the host's variables, except those that Env sets
	Replay     bool // take clocks and random bytes from a Replay
	GCStress   bool // collect at every allocation
	_          [5]byte
}
