// Package image is the compiler's view of the runtime: its source, the WASI
// functions that it implements, and the data that it expects to be linked with.
//
// It is a compiler internal, not an offered API: it may change in any release.
package image

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
)

// Symbols that the runtime defines.
const (
	EntrySymbol  = "_start"                // where an executable begins
	SystemSymbol = "runtime.CommandSystem" // the first argument of every WASI function
)

// Settings holds what is decided when an executable is built.
type Settings struct {
	// Baseline is checked at start-up.
	Baseline abi.Baseline
	// StackSize is the guest's stack in bytes; zero means abi.DefaultStackSize.
	StackSize uint64
	// Timeout is how long the process may run; zero means for ever.
	Timeout time.Duration
	// MaxMemory limits the bytes of a memory, of the heap and, after FitLimits, of
	// all tables together. Zero means no limit.
	MaxMemory uint64
	// Dirs are opened at start-up, and are descriptors 3 and up.
	Dirs []Dir
	// Env holds NAME=VALUE pairs. The last to set a name wins.
	Env []string
	// InheritEnv adds the host's variables, except those that Env sets.
	InheritEnv bool
	// Replay takes clocks and random bytes from an abi.Replay.
	Replay bool
	// GCStress collects the heap at every allocation.
	GCStress bool

	maxElements uint64
}

// Dir grants the guest the directory Host under the name Guest, which
// defaults to Host.
type Dir struct {
	Host, Guest string
	ReadOnly    bool
}

// Name is the directory's name as the guest is told it. Guests match names as
// text: wasi-libc misses "data/", Go misses "./data", and Go finds nothing in
// ".", which to wasi-libc is another way to write "/".
func (d Dir) Name() string {
	name := path.Clean(cmp.Or(d.Guest, d.Host))
	if name == "." {
		return "/"
	}
	return name
}

// Symbol encodes the settings as abi.SettingsSymbol.
func (s Settings) Symbol() (*obj.Symbol, error) {
	env, err := distinctVariables(s.Env)
	if err := cmp.Or(err, s.checkLimits()); err != nil {
		return nil, err
	}
	data, err := binary.Append(nil, binary.LittleEndian, abi.Settings{
		Version:     abi.Version,
		Baseline:    s.Baseline,
		StackSize:   cmp.Or(s.StackSize, abi.DefaultStackSize),
		Timeout:     uint64(s.Timeout.Milliseconds()),
		MaxPages:    s.MaxMemory / abi.PageSize,
		MaxElements: s.maxElements,
		Preopens:    uint32(len(s.Dirs)),
		Env:         uint32(len(env)),
		InheritEnv:  s.InheritEnv,
		Replay:      s.Replay,
		GCStress:    s.GCStress,
	})
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, dir := range s.Dirs {
		if dir.Host == "" {
			return nil, fmt.Errorf("directory granted as %q has an empty host path", dir.Guest)
		}
		if strings.Contains(dir.Host, "\x00") {
			return nil, nulError(dir.Host)
		}
		mode := abi.DirWritable
		if dir.ReadOnly {
			mode = abi.DirReadOnly
		}
		texts = append(texts, string(mode)+dir.Host, dir.Name())
	}
	for _, text := range append(texts, env...) {
		if strings.Contains(text, "\x00") {
			return nil, nulError(text)
		}
		data = append(append(data, text...), 0)
	}
	return &obj.Symbol{Name: abi.SettingsSymbol, Section: obj.ReadOnly, Align: 8, Bytes: data}, nil
}

func nulError(text string) error {
	return fmt.Errorf("%q contains a NUL byte, which no path or environment variable can", text)
}

// distinctVariables keeps each name's first place and last value, since guests
// disagree on which of two definitions counts.
func distinctVariables(env []string) ([]string, error) {
	var distinct []string
	places := map[string]int{}
	for _, pair := range env {
		name, _, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("environment variable %q is not of the form NAME=VALUE", pair)
		}
		if place, seen := places[name]; seen {
			distinct[place] = pair
			continue
		}
		places[name] = len(distinct)
		distinct = append(distinct, pair)
	}
	return distinct, nil
}
