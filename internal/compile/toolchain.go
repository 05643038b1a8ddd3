package compile

import (
	"fmt"
	"maps"
	"sync"

	"github.com/ingot-wasm/ingot/codegen"
)

// toolchain is what the builds of one process share when their configurations
// generate the same code. Test runs build thousands of tiny modules, and would
// otherwise spend their time compiling the runtime again.
type toolchain struct {
	cfg     Config
	target  codegen.Target
	workers sync.Pool // of *worker
	runtime sync.Map  // from a name to its *obj.Symbol, which nobody changes
}

var toolchains sync.Map // from a configuration's text to its *toolchain

func toolchainFor(cfg Config) (*toolchain, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	cfg.Disabled = maps.Clone(cfg.Disabled)
	cfg.PrintAfter, cfg.PrintFunc, cfg.Dump, cfg.Workers = "", "", nil, 0
	cfg.Report = nil
	cfg.Instrument, cfg.Profile = nil, nil
	key := fmt.Sprintf("%#v", cfg)
	tools, ok := toolchains.Load(key)
	if !ok {
		first, err := newPipeline(cfg)
		if err != nil {
			return nil, err
		}
		fresh := &toolchain{cfg: cfg, target: first.target}
		fresh.workers.Put(&worker{pipeline: first})
		tools, _ = toolchains.LoadOrStore(key, fresh)
	}
	return tools.(*toolchain), nil
}

func (t *toolchain) takeWorker() *worker {
	if w, ok := t.workers.Get().(*worker); ok {
		return w
	}
	p, err := newPipeline(t.cfg)
	if err != nil {
		panic(err) // the same configuration gave the first one
	}
	return &worker{pipeline: p}
}
