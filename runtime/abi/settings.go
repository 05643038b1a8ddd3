package abi

// Symbols that the compiler defines for the runtime.
const (
	MainSymbol     = "ingot.main"     // instantiates a command, then calls its _start
	SettingsSymbol = "ingot.settings" // a Settings
	NamesSymbol    = "ingot.names"    // a Names
)

// Version identifies the encodings of Settings and Names.
const Version = 1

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

// Settings holds what was decided when an executable was built. NUL-terminated
// strings follow it: the host and then the guest path of each preopened
// directory, and then each NAME=VALUE of the environment.
type Settings struct {
	Version    uint32
	Baseline   Baseline
	StackSize  uint64
	Preopens   uint32
	Env        uint32
	InheritEnv bool // pass on the host's variables, except those that Env sets
	Replay     bool // take clocks and random bytes from a Replay
	_          [6]byte
}

// Names maps code addresses to function names. It is followed by Count entries
// and then by their NUL-terminated names, which are safe to print.
type Names struct {
	Version uint32
	Count   uint32
}

// NameEntry names the code from Start up to the next higher Start of any entry.
// Inlining makes several entries share a name.
type NameEntry struct {
	Start int32  // relative to this field's address
	Name  uint32 // offset from the Names header, or 0 for code that is not the guest's
}
