package compare

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/wasm"
)

// Invocation is what a WASI command is given.
type Invocation struct {
	Args  []string // beginning with the program's name
	Env   []string // NAME=VALUE; the last to set a name wins
	Dirs  []image.Dir
	Stdin io.Reader // nil for none
}

// ending is how a command stopped.
type ending struct {
	code int
	trap abi.Trap
	// failure says how Ingot's side went wrong, if it did.
	failure string
}

func (e ending) String() string {
	if e.trap != 0 {
		return fmt.Sprintf("trap %q", e.trap.Message())
	}
	return cmp.Or(e.failure, fmt.Sprint("exit code ", e.code))
}

// oracleEnding is how it stopped under the oracle.
type oracleEnding struct {
	code int
	trap oracleTrap
}

func (e oracleEnding) String() string {
	if e.trap != nil {
		return e.trap.Error()
	}
	return fmt.Sprint("exit code ", e.code)
}

// Command runs a WASI command under each engine, and compares how it ends, what
// it prints and the files that it leaves. Each side has its own copy of the
// directories, and the same input, clock and random bytes.
func Command(ctx context.Context, opts Options, m *wasm.Module, inv Invocation) (*Difference, error) {
	if opts.Node != nil && len(inv.Dirs) > 0 {
		return nil, inconclusive("node cannot be kept inside a directory, so none can be granted")
	}
	if compile.SpawnsThreads(m) {
		return nil, inconclusive(`the module imports "wasi" "thread-spawn", which no oracle provides`)
	}
	d, err := commands(ctx, opts, m, compile.OwnMemories(m), inv)
	return d.against(opts), err
}

// commands takes a module for each side, so that tests can plant differences.
func commands(ctx context.Context, opts Options, ours, oracles *wasm.Module, inv Invocation) (*Difference, error) {
	scratch, err := os.MkdirTemp("", "ingot-diff-")
	if err != nil {
		return nil, err
	}
	defer removeTree(scratch)
	if err := saveFile(filepath.Join(scratch, "stdin"), inv.Stdin); err != nil {
		return nil, fmt.Errorf("reading standard input: %w", err)
	}
	ourBox, err := newSandbox(scratch, "ingot", inv.Dirs)
	if err != nil {
		return nil, err
	}
	defer ourBox.close()
	oracleBox, err := newSandbox(scratch, "oracle", inv.Dirs)
	if err != nil {
		return nil, err
	}
	defer oracleBox.close()

	got, err := runIngot(ctx, opts, ours, inv, ourBox)
	if err != nil {
		return nil, err
	}
	want, err := runOracle(ctx, opts, oracles, inv, oracleBox)
	if err != nil {
		return nil, err
	}
	// How much was done before the stack ran out is for each engine to choose.
	ranOut := got.trap == abi.TrapStackExhausted
	switch {
	case got.failure != "":
		return &Difference{Subject: "how it ended", Ingot: got.String(), Oracle: want.String()}, nil
	case ranOut != exhausted(want.trap):
		return nil, inconclusive("only one side ran out of stack (ingot: %v; %s: %v)%s", got, opts.oracleName(), want, opts.moreRoom())
	case !want.trap.allows(got.trap):
		return &Difference{Subject: "trap", Ingot: got.String(), Oracle: want.String()}, nil
	case got.code != want.code:
		return &Difference{Subject: "exit code", Ingot: fmt.Sprint(got.code), Oracle: fmt.Sprint(want.code)}, nil
	}
	d, err := compareFiles("stdout", ourBox.stdout.Name(), oracleBox.stdout.Name(), ranOut)
	if d == nil && err == nil {
		d, err = compareFiles("stderr", ourBox.stderr.Name(), oracleBox.stderr.Name(), ranOut)
	}
	for i := 0; i < len(inv.Dirs) && d == nil && err == nil && !ranOut; i++ {
		d, err = compareTrees(ourBox.dirs[i].Guest, ourBox.dirs[i].Host, oracleBox.dirs[i].Host)
	}
	return d, err
}

// compareFiles shows the line on which two files first differ. With prefix set,
// one may stop short of the other.
func compareFiles(subject, ours, oracles string, prefix bool) (*Difference, error) {
	a, err := os.ReadFile(ours)
	if err != nil {
		return nil, err
	}
	b, err := os.ReadFile(oracles)
	if err != nil {
		return nil, err
	}
	i := firstMismatch(a, b)
	if i < 0 || prefix && i == min(len(a), len(b)) {
		return nil, nil
	}
	return &Difference{
		Subject: fmt.Sprintf("%s, at line %d (byte %d)", subject, 1+bytes.Count(a[:i], []byte("\n")), i),
		Ingot:   lineAround(a, i), Oracle: lineAround(b, i),
	}, nil
}

func lineAround(data []byte, i int) string {
	const reach = 40
	start, end := max(bytes.LastIndexByte(data[:i], '\n')+1, i-reach), min(len(data), i+reach)
	if n := bytes.IndexByte(data[i:end], '\n'); n >= 0 {
		end = i + n + 1
	}
	if i == len(data) {
		return fmt.Sprintf("%q and no more", data[start:end])
	}
	return fmt.Sprintf("%q", data[start:end])
}
