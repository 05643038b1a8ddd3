// Package node runs modules under Node.js, whose V8 has the extensions that
// wazero lacks. A process serves many modules, one after another.
//
// It is a testing tool, not an offered API: it may change in any release.
package node

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"sync"

	"github.com/ingot-wasm/ingot/spec-tests/machine"
)

//go:embed engine.js
var engine string

// Version is the oldest release of Node.js that is known to have every feature.
const Version = 26

// Pool keeps processes for reuse. It is safe for concurrent use.
type Pool struct {
	path  string
	mutex sync.Mutex
	idle  []*process
}

// Find returns a pool of the node on PATH, if that is new enough.
func Find(ctx context.Context) (*Pool, error) {
	path, err := exec.LookPath("node")
	if err != nil {
		return nil, fmt.Errorf("no node on PATH, want Node.js %d or later", Version)
	}
	out, err := exec.CommandContext(ctx, path, "--version").Output()
	if err != nil {
		return nil, fmt.Errorf("running %s --version: %w", path, err)
	}
	var major int
	if _, err := fmt.Sscanf(string(out), "v%d.", &major); err != nil || major < Version {
		return nil, fmt.Errorf("%s has version %q, want Node.js %d or later", path, bytes.TrimSpace(out), Version)
	}
	return &Pool{path: path}, nil
}

// Close ends the processes that are not in use.
func (pool *Pool) Close() {
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	for _, p := range pool.idle {
		p.stop()
	}
	pool.idle = nil
}

func (pool *Pool) take(ctx context.Context) (*process, error) {
	pool.mutex.Lock()
	if last := len(pool.idle) - 1; last >= 0 {
		defer pool.mutex.Unlock()
		p := pool.idle[last]
		pool.idle = pool.idle[:last]
		return p, nil
	}
	pool.mutex.Unlock()
	return start(ctx, pool.path)
}

// give takes a process back. One is retired in time, since V8 keeps the types of every module.
func (pool *Pool) give(p *process) {
	const lifetime = 2000
	if p.uses++; p.stopped || p.uses >= lifetime {
		p.stop()
		return
	}
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	pool.idle = append(pool.idle, p)
}

type process struct {
	cmd      *exec.Cmd
	requests *json.Encoder
	replies  *json.Decoder
	stderr   bytes.Buffer
	uses     int
	stopped  bool
}

// Trap is V8's message for a trap, an overflow of the stack, or an uncaught exception.
type Trap string

func (t Trap) Error() string { return string(t) }

// request is an operation of engine.js, with its operands.
type request map[string]any

type reply struct {
	Failure string
	Trap    Trap
	Words   []string
	Bytes   []byte
	Exit    int

	Globals  [][]string
	Memories []struct {
		Size uint64
		Sum  uint32 // of the first Chunk
	}

	// Ask is what a command needs before it can go on, and Size how many bytes of it.
	Ask  string
	Size int
}

func start(ctx context.Context, path string) (*process, error) {
	args := []string{"node", "--no-warnings", "--wasm-allow-mixed-eh-for-testing", "--eval", engine}
	cmd, err := machine.Command(context.WithoutCancel(ctx), runtime.GOOS+"/"+runtime.GOARCH, path, args)
	if err != nil {
		return nil, err
	}
	p := &process{cmd: cmd}
	p.cmd.Stderr = &p.stderr
	stdin, inErr := p.cmd.StdinPipe()
	stdout, outErr := p.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	p.requests, p.replies = json.NewEncoder(stdin), json.NewDecoder(stdout)
	_, err = p.exchange(ctx, nil) // so that starting does not count against a time limit
	return p, err
}

func (p *process) stop() {
	if !p.stopped {
		p.stopped = true
		// It may have ended already, and how it ended is in ProcessState.
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	}
}

// exchange sends a request, unless it is nil, and reads the reply. If ctx ends
// first, so does the process: nothing else interrupts it.
func (p *process) exchange(ctx context.Context, r request) (answer reply, err error) {
	disarm := context.AfterFunc(ctx, func() { _ = p.cmd.Process.Kill() })
	if r != nil {
		err = p.requests.Encode(r)
	}
	if err == nil {
		err = p.replies.Decode(&answer)
	}
	switch {
	case !disarm():
		p.stop()
		return answer, ctx.Err()
	case err != nil:
		p.stop()
		if errors.Is(err, io.EOF) {
			err = fmt.Errorf("%v: %s", p.cmd.ProcessState, strings.Join(strings.Fields(p.stderr.String()), " "))
		}
		return answer, err
	case answer.Failure != "":
		return answer, errors.New(answer.Failure)
	case answer.Trap != "":
		return answer, answer.Trap
	}
	return answer, nil
}
