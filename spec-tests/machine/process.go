package machine

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/ingot-wasm/ingot/runtime"
	"github.com/ingot-wasm/ingot/runtime/abi"
)

// Process is a running Executable. It is not safe for concurrent use.
type Process struct {
	executable *Executable
	timeout    time.Duration

	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *os.File
	stderr   bytes.Buffer

	pending []byte // requests that go out when the next reply is needed
	cells   Span   // for arguments and results
	death   error
}

// Span is a range of a process's addresses.
type Span struct{ Address, Size uint64 }

// Trap is the error of guest code that trapped. The process lives on.
type Trap abi.Trap

func (t Trap) Error() string { return fmt.Sprintf("trap %q", abi.Trap(t).Message()) }

// Death is the error of a process that crashed, or that hung and was killed.
type Death struct {
	Hung   bool
	detail string
}

func (d *Death) Error() string { return d.detail }

// Start runs the executable. No request to it may take longer than timeout.
func (e *Executable) Start(ctx context.Context, timeout time.Duration) (*Process, error) {
	cmd, err := Command(ctx, e.target, e.path, []string{"ingot"})
	if err != nil {
		return nil, err
	}
	p := &Process{executable: e, timeout: timeout, cmd: cmd}
	replies, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdout.Close() //nolint:errcheck // only the child writes to it
	p.replies, cmd.Stdout, cmd.Stderr = replies, stdout, &p.stderr
	if p.requests, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, replies.Close())
	}
	return p, nil
}

// Stop ends the process.
func (p *Process) Stop() {
	if p.death == nil {
		p.death = errors.New("the process was stopped")
		p.reap()
	}
}

func (p *Process) reap() {
	// It may have ended already, and how it ended is in ProcessState.
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
	_ = p.replies.Close()
}

func (p *Process) queue(op, a, b, c uint64) {
	for _, word := range [...]uint64{op, a, b, c} {
		p.pending = binary.LittleEndian.AppendUint64(p.pending, word)
	}
}

// exchange sends the queued requests, and fills reply with their answers.
func (p *Process) exchange(reply []byte) error {
	if p.death != nil {
		return p.death
	}
	_, err := p.requests.Write(p.pending)
	p.pending = p.pending[:0]
	if err == nil {
		err = p.replies.SetReadDeadline(time.Now().Add(p.timeout))
	}
	if err == nil {
		_, err = io.ReadFull(p.replies, reply)
	}
	if err == nil {
		return nil
	}
	p.reap()
	p.death = &Death{detail: fmt.Sprintf("a crash (%s)", strings.TrimSpace(p.cmd.ProcessState.String()+" "+p.stderr.String()))}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		p.death = &Death{Hung: true, detail: fmt.Sprintf("a hang (no answer in %v)", p.timeout)}
	}
	return p.death
}

func (p *Process) allocate(size uint64) (uint64, error) {
	var reply [8]byte
	p.queue(runtime.ServeAllocate, size, 0, 0)
	if err := p.exchange(reply[:]); err != nil {
		return 0, err
	}
	address := binary.LittleEndian.Uint64(reply[:])
	if address == 0 {
		return 0, Trap(abi.TrapOutOfMemory)
	}
	return address, nil
}

func (p *Process) write(address uint64, data []byte) {
	p.queue(runtime.ServeWrite, address, uint64(len(data)), 0)
	p.pending = append(p.pending, data...)
}

// Read fills data from an address.
func (p *Process) Read(address uint64, data []byte) error {
	p.queue(runtime.ServeRead, address, uint64(len(data)), 0)
	return p.exchange(data)
}

// call calls fn(a, b), and returns what is then in results.
func (p *Process) call(fn, a, b uint64, results Span) ([]byte, error) {
	p.queue(runtime.ServeCall, fn, a, b)
	p.queue(runtime.ServeRead, results.Address, results.Size, 0)
	reply := make([]byte, 8+results.Size)
	if err := p.exchange(reply); err != nil {
		return nil, err
	}
	if trap := binary.LittleEndian.Uint64(reply); trap != 0 {
		return nil, Trap(trap)
	}
	return reply[8:], nil
}
