package main

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot"
)

// defaultProfile is where --profile-generate saves, unless it names a file.
const defaultProfile = "ingot.profile"

// guideFlags are those of profile-guided builds.
type guideFlags struct {
	flags    *pflag.FlagSet
	generate string
	use      []string
}

func addGuideFlags(flags *pflag.FlagSet) *guideFlags {
	f := &guideFlags{flags: flags}
	flags.StringVar(&f.generate, "profile-generate", "", "make the executable count what it does, and save that in `FILE` at exit")
	flags.Lookup("profile-generate").NoOptDefVal = defaultProfile
	flags.StringArrayVar(&f.use, "profile-use", nil, "optimise for the run that `FILE` recorded; may be repeated")
	return f
}

// apply reads the profiles into opts.
func (f *guideFlags) apply(ctx context.Context, opts *ingot.Options) error {
	if f.flags.Changed("profile-generate") && f.generate == "" {
		return usagef("the profile's name is empty")
	}
	opts.ProfileGenerate = f.generate
	for _, path := range f.use {
		data, err := readInput(ctx, path, "profile")
		if err != nil {
			return err
		}
		opts.ProfileUse = append(opts.ProfileUse, ingot.Profile{Name: path, Data: data})
	}
	return nil
}

// checkOutput refuses an output that would take the place of a profile.
func (f *guideFlags) checkOutput(output string) error {
	for _, path := range f.use {
		if sameFile(output, path) {
			return usagef("the output %s would replace the profile; name another with -o", output)
		}
	}
	return nil
}

func sameFile(x, y string) bool {
	first, err := os.Stat(x)
	if err != nil {
		return false
	}
	second, err := os.Stat(y)
	return err == nil && os.SameFile(first, second)
}
