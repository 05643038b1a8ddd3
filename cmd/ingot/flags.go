package main

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/compile"
)

// compileFlags are the flags of every command that generates code.
type compileFlags struct {
	target, cpu           string
	level, workers        int
	disable               []string
	verify, report        bool
	gcStress              bool
	printAfter, printFunc string
}

func addCompileFlags(flags *pflag.FlagSet) *compileFlags {
	f := new(compileFlags)
	flags.StringVar(&f.target, "target", compile.DefaultTarget(), "compile for this `OS/ARCH`: linux/amd64 or linux/arm64")
	flags.StringVar(&f.cpu, "cpu", "", "oldest x86-64 `CPU` to run on: x86-64-v2 or x86-64-v3 (default x86-64-v3)")
	flags.IntVarP(&f.level, "optimize", "O", compile.DefaultLevel, "optimisation `LEVEL`: 0, 1 or 2")
	flags.IntVarP(&f.workers, "jobs", "j", 0, "compile `N` functions at once (default one per core)")
	flags.StringSliceVar(&f.disable, "disable", nil, "turn off the techniques or passes `NAME,...`")
	flags.BoolVar(&f.verify, "verify", false, "check the IR after every pass, and the register allocation")
	flags.BoolVar(&f.gcStress, "gc-stress", false, "collect garbage at every allocation, to find stale references")
	flags.StringVar(&f.printAfter, "print-after", "", "print the IR to standard error after `PASS`")
	flags.StringVar(&f.printFunc, "print-func", "", "print only the function called `NAME`")
	flags.BoolVar(&f.report, "time-passes", false, "print each pass's time, and the spills and copies left, to standard error")
	return f
}

func (f *compileFlags) reportTo(dump io.Writer) io.Writer {
	if f.report {
		return dump
	}
	return nil
}

// config returns the flags as the driver takes them, with IR printed to dump.
func (f *compileFlags) config(dump io.Writer) (compile.Config, error) {
	cfg := compile.Config{
		Target: f.target, CPU: f.cpu, Level: f.level, Workers: f.workers,
		Disabled: compile.Set(f.disable), Verify: f.verify, GCStress: f.gcStress,
		PrintAfter: f.printAfter, PrintFunc: f.printFunc, Dump: dump, Report: f.reportTo(dump),
	}
	return cfg, cfg.Check()
}

// options returns the flags as package ingot takes them.
func options(module string, f *compileFlags, grants *grantFlags, dump io.Writer) ingot.Options {
	return ingot.Options{
		Name: module, Target: f.target, CPU: f.cpu, Level: ingot.Level(strconv.Itoa(f.level)), Workers: f.workers,
		Dirs: grants.dirs, Env: grants.env, InheritEnv: grants.inheritEnv, GCStress: f.gcStress,
		Debug: ingot.Debug{
			Disable: f.disable, Verify: f.verify, PrintAfter: f.printAfter, PrintFunc: f.printFunc,
			Output: dump, Report: f.reportTo(dump),
		},
	}
}

// grantFlags say what of the host a guest may see.
type grantFlags struct {
	dirs       dirList
	env        []string
	inheritEnv bool
}

func addGrantFlags(flags *pflag.FlagSet) *grantFlags {
	f := new(grantFlags)
	flags.Var(&f.dirs, "dir", "grant the directory `HOST[::GUEST][:ro]`, with :ro read-only; may be repeated")
	flags.StringArrayVar(&f.env, "env", nil, "give the guest the variable `NAME=VALUE`; may be repeated")
	flags.BoolVar(&f.inheritEnv, "inherit-env", false, "give the guest the environment that it is started in")
	return f
}

// dirList is the value of --dir. Each Guest is filled in.
type dirList []ingot.Dir

func (l *dirList) Set(arg string) error {
	host, guest, renamed := strings.Cut(arg, "::")
	if !renamed {
		guest = host
	}
	guest, readOnly := strings.CutSuffix(guest, ":ro")
	if !renamed {
		host = guest
	}
	if host == "" || guest == "" {
		return errors.New("a path is empty, want HOST or HOST::GUEST")
	}
	*l = append(*l, ingot.Dir{Host: host, Guest: guest, ReadOnly: readOnly})
	return nil
}

func (l *dirList) String() string { return "" }
func (l *dirList) Type() string   { return "directory" }
