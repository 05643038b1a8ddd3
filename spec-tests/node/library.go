package node

import (
	"context"
	"hash/crc32"
	"slices"

	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
)

// Chunk is the most memory that one Read covers.
const Chunk = 16 * wasm.PageSize

// Library is a module without imports. Its exports are named by their positions.
type Library struct {
	pool    *Pool
	process *process
	module  *wasm.Module
	load    request

	globals, memories []int
	state             reply // as the last call left it
}

// Load compiles a library.
func (pool *Pool) Load(ctx context.Context, m *wasm.Module) (*Library, error) {
	l := &Library{pool: pool, module: m}
	globals, memories := []string{}, []string{}
	for i, e := range m.Exports {
		switch e.Kind {
		case wasm.KindGlobal:
			l.globals, globals = append(l.globals, i), append(globals, exportName(i))
		case wasm.KindMemory:
			l.memories, memories = append(l.memories, i), append(memories, exportName(i))
		}
	}
	l.load = request{
		"op": "load", "binary": wasm.Encode(withWrappers(withoutWideArithmetic(m))),
		"globals": globals, "memories": memories, "chunk": Chunk,
	}
	if err := l.Revive(ctx); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// Revive replaces the library's process, if a time limit has ended it.
func (l *Library) Revive(ctx context.Context) (err error) {
	if l.process != nil && !l.process.stopped {
		return nil
	}
	if l.process, err = l.pool.take(ctx); err == nil {
		_, err = l.process.exchange(ctx, l.load)
	}
	return err
}

// Close frees the library's process for another.
func (l *Library) Close() {
	if l.process != nil {
		l.pool.give(l.process)
	}
}

// Instantiate replaces the instance by a new one. Its error may be a Trap.
func (l *Library) Instantiate(ctx context.Context) (err error) {
	l.state, err = l.process.exchange(ctx, request{"op": "instantiate"})
	return err
}

// Call calls a function. Its error may be a Trap.
func (l *Library) Call(ctx context.Context, export int, args []machine.Value) (results []machine.Value, err error) {
	if l.state, err = l.process.exchange(ctx, request{"op": "call", "name": exportName(export), "words": toWords(args)}); err != nil {
		return nil, err
	}
	return fromWords(l.module, l.module.FuncType(l.module.Exports[export].Index).Results, l.state.Words)
}

// Global returns a global's value.
func (l *Library) Global(export int) (machine.Value, error) {
	t := l.module.Globals[l.module.Exports[export].Index].Type
	values, err := fromWords(l.module, []wasm.ValType{t}, l.state.Globals[slices.Index(l.globals, export)])
	if err != nil {
		return machine.Value{}, err
	}
	return values[0], nil
}

// MemorySize returns a memory's size in bytes.
func (l *Library) MemorySize(export int) uint64 {
	return l.state.Memories[slices.Index(l.memories, export)].Size
}

// Read returns the chunk of a memory at start. If that has the checksum of
// guess, which is as long, it returns guess and saves fetching it.
func (l *Library) Read(ctx context.Context, export int, start uint64, guess []byte) ([]byte, error) {
	sum := crc32.ChecksumIEEE(guess)
	if start == 0 && sum == l.state.Memories[slices.Index(l.memories, export)].Sum {
		return guess, nil
	}
	answer, err := l.process.exchange(ctx, request{"op": "read", "name": exportName(export), "start": start, "size": len(guess), "sum": sum})
	if answer.Bytes == nil {
		return guess, err
	}
	return answer.Bytes, err
}
