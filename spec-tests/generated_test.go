package spectests

import (
	"testing"

	"github.com/ingot-wasm/ingot/spec-tests/compare"
)

func TestGeneratedPrograms(t *testing.T) {
	for i, v := range variants() {
		t.Run(v.String(), func(t *testing.T) {
			campaign := compare.Campaign{
				Options: compare.Options{Config: v.config(t), General: v.general},
				SIMD:    true,
				Seed:    uint64(1 + 1000*i),
				Count:   100 + 200*v.level,
			}
			totals, err := campaign.Run(t.Context(), func(f compare.Finding) {
				t.Errorf("seed %d: %v\nreduce with: ingot diff -O%d --target %s --cpu %s --general=%t --verify --generate 1 --seed %d",
					f.Seed, f.Difference, v.level, v.target(), v.cpu, v.general, f.Seed)
			})
			if err != nil {
				t.Fatal(err)
			}
			// A trap ends a call early, so programs that mostly trap would test little.
			if totals.Trapped == 0 || totals.Trapped > totals.Calls/3 {
				t.Errorf("%v; want some calls to trap, but under a third", totals)
			}
		})
	}
}
