package spectests

import (
	"testing"

	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/spec-tests/node/nodetest"
)

func TestGeneratedPrograms(t *testing.T) {
	for i, v := range variants() {
		t.Run(v.String(), func(t *testing.T) {
			runCampaign(t, v, compare.Campaign{Seed: uint64(1 + 1000*i), Count: 100 + 200*v.level}, "")
		})
	}
}

func TestGeneratedProgramsWithExtensions(t *testing.T) {
	opts := compare.Options{Node: nodetest.Pool(t)}
	for i, v := range variants() {
		t.Run(v.String(), func(t *testing.T) {
			campaign := compare.Campaign{Options: opts, Features: generate.Extensions, Seed: uint64(1 + 1000*i), Count: 60 + 70*v.level}
			runCampaign(t, v, campaign, " --features 3.0 --oracle node")
		})
	}
}

func runCampaign(t *testing.T, v variant, campaign compare.Campaign, flags string) {
	campaign.Config, campaign.General, campaign.SIMD = v.config(t), v.general, true
	totals, err := campaign.Run(t.Context(), func(f compare.Finding) {
		t.Errorf("seed %d: %v\nreduce with: ingot diff -O%d --target %s --cpu %s --general=%t --verify --generate 1 --seed %d%s",
			f.Seed, f.Difference, v.level, v.target(), v.cpu, v.general, f.Seed, flags)
	})
	if err != nil {
		t.Fatal(err)
	}
	// A trap ends a call early, so programs that mostly trap would test little.
	if totals.Trapped == 0 || totals.Trapped > totals.Calls/3 {
		t.Errorf("%v; want some calls to trap, but under a third", totals)
	}
}
