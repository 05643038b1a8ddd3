package ingot

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
)

// Profile is a file that an executable built with [Options.ProfileGenerate] wrote.
// It belongs to the exact bytes of one module, and serves for any target, any
// options and any later release. It changes how fast the output is, never what it does.
type Profile struct {
	// Name is what messages call the profile, usually its file's path.
	Name string
	Data []byte
}

// ProfileError reports a profile that is damaged, of another module, or of a
// later version than this release reads.
type ProfileError struct {
	// Index is the profile's place in [Options.ProfileUse].
	Index int

	message string
}

func (e *ProfileError) Error() string { return e.message }

func (o Options) checkProfileGenerate() error {
	file := o.ProfileGenerate
	switch _, name := path.Split(file); {
	case file == "":
		return nil
	case name == "" || name == "." || name == "..":
		return fmt.Errorf("the profile's path %q names a directory, want a file", file)
	case strings.Contains(file, "\x00"):
		return fmt.Errorf("the profile's path %q contains a NUL byte, which no path can", file)
	}
	return nil
}

// addProfiles completes cfg with the options that depend on the module.
func (o Options) addProfiles(cfg *compile.Config, module []byte, m *wasm.Module) error {
	if o.ProfileGenerate == "" && len(o.ProfileUse) == 0 {
		return nil
	}
	hash, layout := sha256.Sum256(module), profile.NewLayout(m)
	if o.ProfileGenerate != "" {
		cfg.Instrument = &fromwasm.Instrumentation{Layout: layout, Module: hash, Path: o.ProfileGenerate}
	}
	for i, file := range o.ProfileUse {
		p, err := profile.Decode(file.Data, hash, layout)
		switch {
		case err != nil && file.Name != "":
			return &ProfileError{i, file.Name + ": " + err.Error()}
		case err != nil:
			return &ProfileError{i, err.Error()}
		case cfg.Profile == nil:
			cfg.Profile = p
		default:
			cfg.Profile.Add(p)
		}
	}
	return nil
}
