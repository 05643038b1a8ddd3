package ingot

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ingot-wasm/ingot/internal/cheader"
	"github.com/ingot-wasm/ingot/internal/compile"
)

// ObjectOptions says what object file to build.
type ObjectOptions struct {
	// Options must grant no directories and no environment: the C program does
	// that, for each instance that it makes.
	Options

	// Prefix and an underscore start every identifier in the header. It is an
	// ASCII letter and then letters, digits or underscores. Empty means the last
	// element of Name without its extension, changed to fit.
	Prefix string
	// BoundsChecks is how the guest is kept within its memory.
	BoundsChecks BoundsChecks
}

// BoundsChecks is a way to keep a guest within its memory. Every way gives the
// guest the same behaviour. Empty means [GuardPages].
type BoundsChecks string

const (
	// GuardPages costs no instructions. It takes 8 GiB of address space for each
	// 32-bit memory, and a handler for SIGSEGV that passes on other code's faults.
	GuardPages BoundsChecks = "guard"
	// ExplicitChecks tests each address, and needs neither. A memory may move
	// when it grows.
	ExplicitChecks BoundsChecks = "explicit"
)

// Object is a module compiled for a C program. Its two parts belong together.
type Object struct {
	// File is position-independent, relocatable ELF. It needs no other library.
	File []byte
	// Header declares its functions, for C and C++.
	Header []byte
}

// CompileObject returns an object file for a module, given in the binary or the
// text format. The module may import WASI preview 1, and any other functions,
// which the C program supplies. Each instance gets its own of the tags and the
// shared memories that it imports.
//
// It is otherwise like [Compile], but never returns an [*EntryError].
func CompileObject(ctx context.Context, module []byte, opts ObjectOptions) (*Object, error) {
	cfg, err := opts.config()
	if err != nil {
		return nil, err
	}
	settings, err := opts.objectSettings()
	if err != nil {
		return nil, err
	}
	m, err := load(opts.Name, module)
	if err != nil {
		return nil, err
	}
	if err := opts.addProfiles(&cfg, module, m); err != nil {
		return nil, err
	}
	file, header, err := compile.Object(ctx, cfg, m, settings)
	if err != nil {
		return nil, publicError(opts.Name, err)
	}
	return &Object{File: file, Header: header}, nil
}

func (o ObjectOptions) objectSettings() (compile.ObjectSettings, error) {
	stem := strings.TrimSuffix(filepath.Base(o.Name), filepath.Ext(filepath.Base(o.Name)))
	settings := compile.ObjectSettings{
		Settings: o.settings(), Prefix: cmp.Or(o.Prefix, cheader.PrefixFor(stem)), ExplicitBounds: o.BoundsChecks == ExplicitChecks,
	}
	if err := cheader.CheckPrefix(settings.Prefix); err != nil {
		return settings, &OptionError{err.Error()}
	}
	if checks := cmp.Or(o.BoundsChecks, GuardPages); checks != GuardPages && checks != ExplicitChecks {
		return settings, &OptionError{fmt.Sprintf("the bounds checks are %q, want %s or %s", checks, GuardPages, ExplicitChecks)}
	}
	if o.ProfileGenerate != "" {
		return settings, &OptionError{"an object file cannot write a profile; only an executable can"}
	}
	if o.Timeout != 0 {
		return settings, &OptionError{"an object file cannot have a timeout, which would end the whole process"}
	}
	if len(o.Dirs) > 0 || len(o.Env) > 0 || o.InheritEnv {
		return settings, &OptionError{fmt.Sprintf(
			"an object file cannot be granted directories or an environment when it is built; pass them to %s_new", settings.Prefix)}
	}
	return settings, nil
}
