// Command arm64size prints how many bytes of code wazero's AArch64 compiler makes
// of a module's functions, without padding, entry stubs or call trampolines.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/internal/engine/wazevo/backend"
	"github.com/tetratelabs/wazero/internal/engine/wazevo/backend/isa/arm64"
	"github.com/tetratelabs/wazero/internal/engine/wazevo/frontend"
	"github.com/tetratelabs/wazero/internal/engine/wazevo/ssa"
	"github.com/tetratelabs/wazero/internal/engine/wazevo/wazevoapi"
	"github.com/tetratelabs/wazero/internal/wasm"
	"github.com/tetratelabs/wazero/internal/wasm/binary"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: arm64size MODULE.wasm")
	}
	size, err := codeSize(os.Args[1])
	if err != nil {
		log.Fatalf("%s: %v", os.Args[1], err)
	}
	fmt.Println(size)
}

func codeSize(path string) (size int, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	m, err := binary.DecodeModule(data, api.CoreFeaturesV2, wasm.MemoryLimitPages, false, false, false)
	if err != nil {
		return 0, err
	}
	if err := m.Validate(api.CoreFeaturesV2); err != nil {
		return 0, err
	}
	ctx, builder, offsets := context.Background(), ssa.NewBuilder(), wazevoapi.NewModuleContextOffsetData(m, false)
	front := frontend.NewFrontendCompiler(m, builder, &offsets, false, false, false)
	back := backend.NewCompiler(ctx, arm64.NewBackend(), builder)
	for i, typeIndex := range m.FunctionSection {
		fn := &m.CodeSection[i]
		front.Init(wasm.Index(i), typeIndex, &m.TypeSection[typeIndex], fn.LocalTypes, fn.Body, false, fn.BodyOffsetInCodeSection)
		back.Init()
		front.LowerToSSA()
		builder.RunPasses()
		code, _, err := back.Compile(ctx)
		if err != nil {
			return 0, err
		}
		size += len(code)
	}
	return size, nil
}
