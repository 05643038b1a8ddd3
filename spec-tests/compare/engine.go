package compare

import (
	"context"
	"time"

	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// ingotSide is a library under Ingot.
type ingotSide struct {
	executable *machine.Executable
	module     *wasm.Module
	process    *machine.Process
	instance   *machine.Instance
}

// restart replaces the instance by a new one.
func (s *ingotSide) restart(ctx context.Context, timeout time.Duration) (err error) {
	s.stop()
	if s.process, err = s.executable.Start(ctx, timeout); err != nil {
		return inconclusive("%v", err)
	}
	s.instance, err = s.process.Instantiate(s.module, nil)
	return err
}

func (s *ingotSide) stop() {
	if s.process != nil {
		s.process.Stop()
	}
}

func (s *ingotSide) export(name string) machine.Extern {
	x, _ := s.instance.Export(name) // the names come from the module
	return x
}
