package ingot_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot"
)

func ExampleCompileObject() {
	const module = `(module (func (export "negate") (param f64) (result f64) (f64.neg (local.get 0))))`
	object, err := ingot.CompileObject(context.Background(), []byte(module), ingot.ObjectOptions{Prefix: "calc"})
	if err != nil {
		log.Fatal(err)
	}
	// Save object.File as calc.o, and object.Header as calc.h.
	for line := range strings.Lines(string(object.Header)) {
		if strings.HasPrefix(line, "int ") {
			fmt.Print(line)
		}
	}
	// Output:
	// int calc_new(const calc_imports *, calc_instance **);
	// int calc_negate(calc_instance *, double, double * /* result */); /* "negate" */
}

func TestObjectPrefixComesFromTheName(t *testing.T) {
	for name, want := range map[string]string{"": " wasm_new(", "lib/my-calc.wasm": " my_calc_new("} {
		object, err := ingot.CompileObject(t.Context(), []byte("(module)"), ingot.ObjectOptions{Options: ingot.Options{Name: name}})
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(object.Header), want) {
			t.Errorf("the header for %q lacks %q", name, want)
		}
	}
}

func TestObjectErrorsAreTyped(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ingot.CompileObject(cancelled, []byte("(module)"), ingot.ObjectOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("with a cancelled context: %v", err)
	}
	for _, c := range []struct {
		module string
		opts   ingot.ObjectOptions
		want   any
	}{
		{"(module", ingot.ObjectOptions{}, new(*ingot.ModuleError)},
		{`(module (import "env" "g" (global i32)))`, ingot.ObjectOptions{}, new(*ingot.ImportError)},
		{"(module)", ingot.ObjectOptions{Prefix: "a b"}, new(*ingot.OptionError)},
		{"(module)", ingot.ObjectOptions{BoundsChecks: "none"}, new(*ingot.OptionError)},
		{"(module)", ingot.ObjectOptions{Options: ingot.Options{InheritEnv: true}}, new(*ingot.OptionError)},
	} {
		if object, err := ingot.CompileObject(t.Context(), []byte(c.module), c.opts); object != nil || !errors.As(err, c.want) {
			t.Errorf("%s with %+v: got %v, want %T", c.module, c.opts, err, c.want)
		}
	}
}
