package image

import (
	"fmt"
	"time"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
)

// The range of a stack's size. The least leaves room for the runtime's own frames.
const (
	MinStackSize = 64 << 10
	MaxStackSize = 16 << 30
)

const referenceSize = 8

func (s Settings) checkLimits() error {
	switch {
	case s.Timeout != 0 && s.Timeout < time.Millisecond:
		return fmt.Errorf("the timeout is %v, want at least 1ms", s.Timeout)
	case s.StackSize != 0 && (s.StackSize < MinStackSize || s.StackSize > MaxStackSize):
		return fmt.Errorf("the stack's size is %d bytes, want 64 KiB to 16 GiB", s.StackSize)
	case s.MaxMemory != 0 && s.MaxMemory < abi.PageSize:
		return fmt.Errorf("the limit on memory is %d bytes, want at least one page of 64 KiB", s.MaxMemory)
	}
	return nil
}

// FitLimits shares MaxMemory among a module's tables, and checks that the module
// can start within it. Each memory may have all of it.
func (s *Settings) FitLimits(m *wasm.Module) error {
	if s.MaxMemory == 0 {
		return nil
	}
	for i, memory := range m.Memories {
		if memory.Limits.Min <= s.MaxMemory/abi.PageSize {
			continue
		}
		name := "the module's memory"
		if len(m.Memories) > 1 {
			name = fmt.Sprint("memory ", i)
		}
		// The largest 64-bit memory has 1<<64 bytes.
		return fmt.Errorf("%s starts at %.0f bytes, over the limit of %d", name, float64(memory.Limits.Min)*abi.PageSize, s.MaxMemory)
	}
	s.maxElements = max(s.MaxMemory/referenceSize/uint64(max(len(m.Tables), 1)), 1)
	for i, table := range m.Tables {
		if table.Limits.Min > s.maxElements {
			return fmt.Errorf("table %d starts with %d elements, over the %d that the limit on memory allows it", i, table.Limits.Min, s.maxElements)
		}
	}
	return nil
}
