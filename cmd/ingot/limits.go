package main

import (
	"errors"
	"time"

	"github.com/docker/go-units"
	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot"
)

// outputFlags are those that only build and run have: limits on the guest, and --strip.
type outputFlags struct {
	timeout              time.Duration
	maxMemory, stackSize byteSize
	strip                bool
}

func addOutputFlags(flags *pflag.FlagSet) *outputFlags {
	f := new(outputFlags)
	flags.DurationVar(&f.timeout, "timeout", 0, "stop the guest after `DURATION`, such as 1s, and exit with 124")
	flags.Var(&f.maxMemory, "max-memory", "let the guest's memory and its heap each grow only to `SIZE`, such as 64M")
	flags.Var(&f.stackSize, "stack-size", "give the guest's calls a stack of `SIZE` (default 16M for an executable)")
	flags.BoolVar(&f.strip, "strip", false, "leave out symbols, backtraces and debugging tables")
	return f
}

func (f *outputFlags) addTo(opts ingot.Options) ingot.Options {
	opts.Timeout, opts.MaxMemory, opts.StackSize, opts.Strip = f.timeout, uint64(f.maxMemory), uint64(f.stackSize), f.strip
	return opts
}

// byteSize is a number of bytes, with units that are powers of 1024.
type byteSize int64

func (s *byteSize) Set(arg string) error {
	n, err := units.RAMInBytes(arg)
	if err != nil || n <= 0 {
		return errors.New("want a size above zero, such as 65536, 512K, 64M or 2GiB")
	}
	*s = byteSize(n)
	return nil
}

func (s *byteSize) String() string { return "" }
func (s *byteSize) Type() string   { return "size" }
