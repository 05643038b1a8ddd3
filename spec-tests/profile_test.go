package spectests

import (
	"flag"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/spec-tests/node"
	"github.com/ingot-wasm/ingot/spec-tests/node/nodetest"
	"github.com/ingot-wasm/ingot/ssa/fromwasm"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

var profiledPrograms = flag.Uint64("profiled", 60, "how many generated programs to compile with random profiles")

// randomProfile has counts that contradict each other, and every size of count.
func randomProfile(m *wasm.Module, r *rand.Rand) *profile.Profile {
	layout := profile.NewLayout(m)
	p := &profile.Profile{Layout: layout, Counts: make([]uint64, layout.Len())}
	count := func() uint64 {
		return []uint64{0, 1, r.Uint64N(1000), r.Uint64N(1 << 20), r.Uint64() >> r.UintN(64), math.MaxUint64}[r.IntN(6)]
	}
	for i := range p.Counts {
		p.Counts[i] = count()
	}
	// Most indirect calls get a slot that is near the table, and worth a guess.
	var in wasm.Instr
	for i, fn := range m.Funcs {
		for reader := wasm.NewReader(fn.Body); !fn.Imported && reader.Next(&in); {
			if in.Op.Info().Imm == wasm.ImmIndirect && r.IntN(5) > 0 {
				calls := max(count(), 1000)
				copy(p.Counts[p.At(uint32(i), in.Offset):], []uint64{calls, r.Uint64N(9), calls - calls/4, 0, 0, 0, 0, 0, 0})
			}
		}
	}
	return p
}

func TestProfilesNeverChangeBehaviour(t *testing.T) {
	t.Run("2.0", func(t *testing.T) { compareProfiled(t, wasm.V2, nil) })
	t.Run("extensions", func(t *testing.T) { compareProfiled(t, generate.Extensions, nodetest.Pool(t)) })
}

func compareProfiled(t *testing.T, features wasm.Features, oracle *node.Pool) {
	for seed := range *profiledPrograms {
		program := generate.Program(seed, generate.Options{SIMD: true, Command: true, Features: features})
		m, err := text.Load("", []byte(program), wasm.Supported)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		cfg := compile.Config{Level: compile.MaxLevel, Verify: true, Profile: randomProfile(m, rand.New(rand.NewPCG(seed, 0)))}
		if seed%4 == 0 {
			cfg.Instrument = &fromwasm.Instrumentation{Layout: cfg.Profile.Layout, Path: filepath.Join(t.TempDir(), "profile")}
		}
		opts := compare.Options{Config: cfg, Node: oracle, Timeout: time.Minute}
		if difference, err := compare.Command(t.Context(), opts, m, compare.Invocation{Args: []string{"generated"}}); difference != nil || err != nil {
			t.Errorf("seed %d: difference %v, error %v", seed, difference, err)
		}
	}
}
