package compile

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/amd64"
	"github.com/ingot-wasm/ingot/codegen/arm64"
	"github.com/ingot-wasm/ingot/runtime/abi"
)

type knownTarget struct {
	name, cpu string
	get       func() codegen.Target
}

func known(name, cpu string, create func(abi.Baseline) codegen.Target, baseline abi.Baseline) knownTarget {
	return knownTarget{name, cpu, sync.OnceValue(func() codegen.Target { return create(baseline) })}
}

// targets lists each target's default CPU first.
var targets = []knownTarget{
	known("linux/amd64", "x86-64-v3", amd64.NewTarget, abi.BaselineAMD64V3),
	known("linux/amd64", "x86-64-v2", amd64.NewTarget, abi.BaselineAMD64V2),
	known("linux/arm64", "armv8.0", arm64.NewTarget, abi.BaselineAny),
}

// DefaultTarget is Linux on the host's kind of processor, if that is a target.
func DefaultTarget() string {
	for _, t := range targets {
		if t.name == "linux/"+runtime.GOARCH {
			return t.name
		}
	}
	return targets[0].name
}

func (c Config) target() (codegen.Target, error) {
	name := cmp.Or(c.Target, DefaultTarget())
	var names, cpus []string
	for i, t := range targets {
		if i == 0 || t.name != targets[i-1].name {
			names = append(names, t.name)
		}
		if t.name != name {
			continue
		}
		if c.CPU == "" || c.CPU == t.cpu {
			return c.adapt(t)
		}
		cpus = append(cpus, t.cpu)
	}
	if cpus == nil {
		return nil, fmt.Errorf("the target is %q, want %s", name, strings.Join(names, " or "))
	}
	return nil, fmt.Errorf("the CPU is %q, want %s", c.CPU, strings.Join(cpus, " or "))
}

func (c Config) adapt(t knownTarget) (codegen.Target, error) {
	if !c.PositionIndependent {
		return t.get(), nil
	}
	embedder, ok := t.get().(codegen.Embedder)
	if !ok {
		return nil, fmt.Errorf("the target %s cannot make object files", t.name)
	}
	return embedder.PositionIndependent(), nil
}
