//go:build linux && amd64

package ingot_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/ingot-wasm/ingot"
)

func ExampleCompile() {
	module, err := os.ReadFile("examples/hello.wat")
	if err != nil {
		log.Fatal(err)
	}
	exe, err := ingot.Compile(context.Background(), module, ingot.Options{
		Dirs: []ingot.Dir{{Host: "data", Guest: "/data"}},
		Env:  []string{"LANG=C"},
	})
	if err != nil {
		log.Fatal(err)
	}
	// Save it with os.WriteFile(path, exe, 0o755).
	fmt.Printf("%q\n", exe[:4])
	// Output: "\x7fELF"
}

func ExampleCache_Command() {
	module, err := os.ReadFile("examples/hello.wat")
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "ingot")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary

	cmd, err := ingot.Cache{Dir: dir}.Command(context.Background(), module, ingot.Options{}, "an argument")
	if err != nil {
		log.Fatal(err)
	}
	cmd.Stdout = os.Stdout
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
	// Output: Hello from Ingot!
}

func ExampleImportError() {
	module := []byte(`(module (import "env" "log" (func (param i32))) (func (export "_start")))`)
	_, err := ingot.Compile(context.Background(), module, ingot.Options{})
	if unresolved, ok := errors.AsType[*ingot.ImportError](err); ok {
		for _, imp := range unresolved.Imports {
			fmt.Println(imp.Module, imp.Name, imp.Type)
		}
	}
	// Output: env log func (i32) -> ()
}
