package machine

import (
	"encoding/binary"
	"slices"

	"github.com/ingot-wasm/ingot/runtime"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
)

// Snapshot is the state of what an instance exports, by export.
type Snapshot struct {
	Globals  []Value
	Memories []Span
}

// Snapshot reads all the exported globals, and the places of the exported
// memories, in one exchange: exchanges are most of what a short call costs.
func (in *Instance) Snapshot(s *Snapshot) error {
	const batch = 1024 // whose requests and replies both fit in a pipe
	exports := in.module.Exports
	s.Globals, s.Memories = slices.Grow(s.Globals[:0], len(exports)), slices.Grow(s.Memories[:0], len(exports))
	for part := range slices.Chunk(exports, batch) {
		size := 0
		for _, e := range part {
			if n := stateSize(e.Kind); n > 0 {
				in.process.queue(runtime.ServeRead, in.exports[e.Name].address(), uint64(n), 0)
				size += n
			}
		}
		reply := make([]byte, size)
		if err := in.process.exchange(reply); err != nil {
			return err
		}
		for _, e := range part {
			var global Value
			var memory Span
			switch e.Kind {
			case wasm.KindGlobal:
				var err error
				if global, err = in.decode(in.module.Globals[e.Index].Type, reply); err != nil {
					return err
				}
			case wasm.KindMemory:
				memory = Span{binary.LittleEndian.Uint64(reply[abi.MemoryBase:]), binary.LittleEndian.Uint64(reply[abi.MemorySize:])}
			}
			s.Globals, s.Memories, reply = append(s.Globals, global), append(s.Memories, memory), reply[stateSize(e.Kind):]
		}
	}
	return nil
}

func stateSize(kind wasm.Kind) int {
	switch kind {
	case wasm.KindGlobal:
		return cellSize
	case wasm.KindMemory:
		return abi.SizeofMemory
	}
	return 0
}
