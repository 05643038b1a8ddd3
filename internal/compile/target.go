package compile

import (
	"fmt"
	"strings"
	"sync"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/amd64"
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
}

func (c Config) target() (codegen.Target, error) {
	name := c.Target
	if name == "" {
		name = targets[0].name
	}
	var names, cpus []string
	for i, t := range targets {
		if i == 0 || t.name != targets[i-1].name {
			names = append(names, t.name)
		}
		if t.name != name {
			continue
		}
		if c.CPU == "" || c.CPU == t.cpu {
			return t.get(), nil
		}
		cpus = append(cpus, t.cpu)
	}
	if cpus == nil {
		return nil, fmt.Errorf("the target is %q, want %s", name, strings.Join(names, " or "))
	}
	return nil, fmt.Errorf("the CPU is %q, want %s", c.CPU, strings.Join(cpus, " or "))
}
