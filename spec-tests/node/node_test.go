package node_test

import (
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/spec-tests/node"
	"github.com/ingot-wasm/ingot/spec-tests/node/nodetest"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

func TestWideArithmeticStandInsMatchBigIntegers(t *testing.T) {
	const source = `(func (export "all") (param i64 i64 i64 i64) (result i64 i64 i64 i64 i64 i64 i64 i64)
		(i64.add128 (local.get 0) (local.get 1) (local.get 2) (local.get 3))
		(i64.sub128 (local.get 0) (local.get 1) (local.get 2) (local.get 3))
		(i64.mul_wide_u (local.get 0) (local.get 1))
		(i64.mul_wide_s (local.get 0) (local.get 1)))`
	m, err := text.Load("wide.wat", []byte(source), wasm.Supported)
	if err != nil {
		t.Fatal(err)
	}
	library, err := nodetest.Pool(t).Load(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	defer library.Close()
	if err := library.Instantiate(t.Context()); err != nil {
		t.Fatal(err)
	}
	unsigned := func(v machine.Value) *big.Int { return new(big.Int).SetUint64(v.Bits[0]) }
	signed := func(v machine.Value) *big.Int { return big.NewInt(int64(v.Bits[0])) }
	pair := func(v []machine.Value) *big.Int {
		high := unsigned(v[1])
		return high.Lsh(high, 64).Add(high, unsigned(v[0]))
	}
	r, modulus := rand.New(rand.NewPCG(1, 2)), new(big.Int).Lsh(big.NewInt(1), 128)
	for range 2000 {
		var args []machine.Value
		for range 4 {
			args = append(args, machine.Value{Type: wasm.I64, Bits: generate.Bits(r, wasm.I64)})
		}
		got, err := library.Call(t.Context(), 0, args)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range []*big.Int{
			new(big.Int).Add(pair(args), pair(args[2:])), new(big.Int).Sub(pair(args), pair(args[2:])),
			new(big.Int).Mul(unsigned(args[0]), unsigned(args[1])), new(big.Int).Mul(signed(args[0]), signed(args[1])),
		} {
			if pair(got[2*i:]).Cmp(want.Mod(want, modulus)) != 0 {
				t.Fatalf("operation %d on %v gave %v, want %v", i, args, pair(got[2*i:]), want)
			}
		}
	}
}

func TestFindSaysWhatIsWrong(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if _, err := node.Find(t.Context()); err == nil || !strings.Contains(err.Error(), "no node on PATH") {
		t.Errorf("without node: got error %v", err)
	}
	if err := os.WriteFile(filepath.Join(dir, "node"), []byte("#!/bin/sh\necho v20.1.0\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := node.Find(t.Context()); err == nil || !strings.Contains(err.Error(), `has version "v20.1.0", want Node.js 26`) {
		t.Errorf("with an old node: got error %v", err)
	}
}
