package main

import (
	"bytes"
	"errors"
	"runtime"
	"runtime/pprof"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot/internal/exefile"
)

// profileFlags profile the compiler itself, for "go tool pprof".
type profileFlags struct {
	cpu, memory string
}

func addProfileFlags(flags *pflag.FlagSet) *profileFlags {
	f := new(profileFlags)
	flags.StringVar(&f.cpu, "cpuprofile", "", "write a pprof profile of the compiler's time to `FILE`")
	flags.StringVar(&f.memory, "memprofile", "", "write a pprof profile of the compiler's allocations to `FILE`")
	return f
}

// during runs work, and writes the profiles of it that were asked for.
func (f *profileFlags) during(work func() error) error {
	var cpu, memory bytes.Buffer
	if f.cpu != "" {
		if err := pprof.StartCPUProfile(&cpu); err != nil {
			return err
		}
	}
	err := work()
	if f.cpu != "" {
		pprof.StopCPUProfile()
		err = errors.Join(err, exefile.WriteAll(exefile.File{Path: f.cpu, Data: cpu.Bytes(), Mode: 0o666}))
	}
	if f.memory != "" {
		runtime.GC() // the profile counts only up to the last collection
		err = errors.Join(err, pprof.Lookup("allocs").WriteTo(&memory, 0),
			exefile.WriteAll(exefile.File{Path: f.memory, Data: memory.Bytes(), Mode: 0o666}))
	}
	return err
}
