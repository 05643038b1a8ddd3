package node

import (
	"context"
	"encoding/binary"
	"strings"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/wasm"
)

// Command is what a WASI command is given, beside the clocks and random bytes of an abi.Replay.
type Command struct {
	Args []string
	Env  []string // NAME=VALUE; the last to set a name wins
	// Stdin, Stdout and Stderr are the paths of files.
	Stdin, Stdout, Stderr string
}

// Run runs a WASI command, and returns its exit code. Its error may be a Trap.
func (pool *Pool) Run(ctx context.Context, m *wasm.Module, c Command) (int, error) {
	p, err := pool.take(ctx)
	if err != nil {
		return 0, err
	}
	defer pool.give(p)
	env := map[string]string{}
	for _, pair := range c.Env {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	next := request{
		"op": "run", "binary": wasm.Encode(withoutWideArithmetic(m)), "args": append([]string{}, c.Args...), "env": env,
		"files": []string{c.Stdin, c.Stdout, c.Stderr}, "tick": abi.ReplayTick,
	}
	var replay abi.Replay
	for {
		answer, err := p.exchange(ctx, next)
		var given []byte
		switch answer.Ask {
		case "":
			return answer.Exit, err
		case "realtime":
			given = binary.LittleEndian.AppendUint64(nil, replay.Realtime())
		case "monotonic":
			given = binary.LittleEndian.AppendUint64(nil, replay.Monotonic())
		case "random":
			given = make([]byte, answer.Size)
			replay.Random(given)
		}
		next = request{"bytes": given}
	}
}
