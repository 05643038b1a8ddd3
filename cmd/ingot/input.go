package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/ingot-wasm/ingot/wasm"
)

func readModule(ctx context.Context, path string) ([]byte, error) {
	return readInput(ctx, path, "module")
}

// readInput reads a file, or a pipe such as /dev/stdin. A disk image named by
// mistake is refused without being read.
func readInput(ctx context.Context, path, kind string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil && path == "-" {
		return nil, fmt.Errorf("%w; standard input is called /dev/stdin", err)
	} else if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	// A pipe or a terminal would otherwise keep an interrupted command waiting.
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > wasm.MaxModuleSize {
		return nil, fmt.Errorf("%s: the file has %d bytes, over the limit of %d for a %s", path, info.Size(), wasm.MaxModuleSize, kind)
	}
	// One byte past the limit is enough for the decoder to refuse an endless stream.
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, wasm.MaxModuleSize+1))
	return data.Bytes(), err
}
