package image

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime"
	"github.com/ingot-wasm/ingot/ssa/fromgo"
)

const runtimePath = "github.com/ingot-wasm/ingot/runtime"

// programs holds each machine's runtime, which leaves out the other's file.
var programs = map[obj.Machine]func() (*fromgo.Program, error){
	obj.AMD64: sync.OnceValues(func() (*fromgo.Program, error) { return load("arm64.go") }),
	obj.ARM64: sync.OnceValues(func() (*fromgo.Program, error) { return load("amd64.go") }),
}

// Runtime returns the runtime for a machine, ready to translate. It is loaded
// once in a process.
func Runtime(machine obj.Machine) (*fromgo.Program, error) {
	program, ok := programs[machine]
	if !ok {
		return nil, fmt.Errorf("machine %d has no runtime", machine)
	}
	return program()
}

func load(foreignFile string) (*fromgo.Program, error) {
	var packages []fromgo.Package
	for _, dir := range []string{"abi", "."} {
		entries, err := fs.ReadDir(runtime.Source, dir)
		if err != nil {
			return nil, err
		}
		pkg := fromgo.Package{Path: path.Join(runtimePath, dir)}
		for _, entry := range entries {
			name := entry.Name()
			if entry.IsDir() || name == foreignFile || name == "source.go" || strings.HasPrefix(name, "native") || strings.HasSuffix(name, "_test.go") {
				continue
			}
			source, err := runtime.Source.ReadFile(path.Join(dir, name))
			if err != nil {
				return nil, err
			}
			pkg.Files = append(pkg.Files, fromgo.File{Name: path.Join("runtime", dir, name), Source: source})
		}
		packages = append(packages, pkg)
	}
	return fromgo.Load(packages...)
}
