package image

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/debuginfo"
	"github.com/ingot-wasm/ingot/debuginfo/source"
	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/ssa"
)

func TestImportsHaveTheTypesOfWazeroAndOfTheRuntime(t *testing.T) {
	oracle := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	compiled, err := wasi_snapshot_preview1.NewBuilder(oracle).Compile(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	theirs := compiled.ExportedFunctions()
	if want := slices.Sorted(maps.Keys(theirs)); !slices.Equal(WASINames(), want) {
		t.Fatalf("we have %q, wazero %q", WASINames(), want)
	}
	program, err := Runtime(obj.AMD64)
	if err != nil {
		t.Fatal(err)
	}
	typeNames := func(types []api.ValueType) (names []string) {
		for _, typ := range types {
			names = append(names, api.ValueTypeName(typ))
		}
		return names
	}
	for name, definition := range theirs {
		fn, _ := Import(WASIModule, name)
		got := fmt.Sprint(fn.Type.Params, fn.Type.Results)
		if want := fmt.Sprint(typeNames(definition.ParamTypes()), typeNames(definition.ResultTypes())); got != want {
			t.Errorf("%s is %s, but wazero's is %s", name, got, want)
		}
		var f ssa.Func
		f.Reset(fn.Symbol)
		if err := program.Translate(fn.Symbol, &f); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if want := fmt.Sprintf("%v %v", f.Params[1:], f.Results); got != want {
			t.Errorf("%s is %s, but %s is %s", name, got, fn.Symbol, want)
		}
	}
	if _, ok := Import("env", "fd_write"); ok {
		t.Error("env.fd_write is not WASI's")
	}
}

func TestSettingsEncoding(t *testing.T) {
	symbol, err := Settings{Dirs: []Dir{{Host: "a"}, {"b", "/", true}}, Env: []string{"X=1", "Y=", "X=2"}, Replay: true}.Symbol()
	if err != nil {
		t.Fatal(err)
	}
	var header abi.Settings
	n, err := binary.Decode(symbol.Bytes, binary.LittleEndian, &header)
	want := abi.Settings{Version: abi.Version, StackSize: abi.DefaultStackSize, Preopens: 2, Env: 2, Replay: true}
	if err != nil || header != want || n != int(unsafe.Sizeof(header)) {
		t.Errorf("the header is %+v in %d bytes: %v", header, n, err)
	}
	if got, want := string(symbol.Bytes[n:]), "wa\x00a\x00rb\x00/\x00X=2\x00Y=\x00"; got != want {
		t.Errorf("the strings are %q, want %q", got, want)
	}
}

func TestDirNames(t *testing.T) {
	for dir, want := range map[Dir]string{
		{Host: "."}: "/", {Host: "./"}: "/", {Host: "x", Guest: "."}: "/", {Host: "./data/"}: "data", {Host: "x", Guest: "/tmp/"}: "/tmp", {Host: "../up"}: "../up",
	} {
		if got := dir.Name(); got != want {
			t.Errorf("%+v is named %q, want %q", dir, got, want)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for want, settings := range map[string]Settings{
		`"X" is not of the form`:  {Env: []string{"X"}},
		`"=1" is not of the form`: {Env: []string{"=1"}},
		"NUL byte":                {Dirs: []Dir{{Host: "a\x00b"}}},
		"want at least 1ms":       {Timeout: -1},
		"want 64 KiB to 16 GiB":   {StackSize: 1},
		"at least one page":       {MaxMemory: 1},
		"empty host path":         {Dirs: []Dir{{Guest: "/"}}},
	} {
		if _, err := settings.Symbol(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNamesAreSharedAndPrintable(t *testing.T) {
	var encoder PlaceEncoder
	guest := map[string]*Places{}
	var symbols []*obj.Symbol
	for _, name := range []string{"f", "g"} {
		symbols = append(symbols, &obj.Symbol{Name: name, Section: obj.Text, Bytes: []byte{0}})
		guest[name] = encoder.Encode(&debuginfo.Func{
			Frames: []debuginfo.Frame{{Name: &debuginfo.Name{Display: "größe"}}},
			Rows:   []debuginfo.Row{{Location: source.Location{File: &source.File{Short: "\x1b[2J\x00\xff"}, Line: 1}}},
		})
	}
	table := CodeMap(obj.AMD64, symbols, guest, false).Bytes
	for _, want := range []string{"größe", `"\x1b[2J\x00\xff"`} {
		if n := bytes.Count(table, []byte(want+"\x00")); n != 1 {
			t.Errorf("%q is in the table %d times, want once", want, n)
		}
	}
}
