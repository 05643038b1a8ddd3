package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/internal/inspect"
	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/spec-tests/generate"
	"github.com/ingot-wasm/ingot/wasm"
)

const reductionLimit = 2 * time.Minute

func (d *diffFlags) compareGenerated(ctx context.Context, std streams) error {
	if d.generate < 1 {
		return usagef("--generate is %d, want at least 1", d.generate)
	}
	features, err := d.generatedFeatures()
	if err != nil {
		return err
	}
	if err := d.completeOptions(ctx, std); err != nil {
		return err
	}
	// Little stays alive between programs, so the default would collect after nearly each.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	std, progress := std.withProgress("Comparing")
	defer progress.Stop()
	campaign := &compare.Campaign{
		Options: d.opts, SIMD: d.simd, Features: features,
		Seed: d.seed, Count: d.generate, KeepGoing: d.keepGoing,
		Progress: func(t compare.Totals) { progress.Update(t.Programs, d.generate) },
	}
	var first *compare.Finding
	totals, err := campaign.Run(ctx, func(f compare.Finding) {
		if d.keepGoing {
			d.printFinding(std.out, f)
		} else if first == nil || f.Seed < first.Seed {
			first = &f
		}
	})
	if first != nil {
		d.printFinding(std.out, *first)
		err = d.saveReduced(ctx, std.out, campaign, *first)
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(std.out, totals)
	if totals.Differed > 0 {
		return exitStatus(exitFailure)
	}
	return nil
}

// generatedFeatureNames calls each extension what inspect does.
var generatedFeatureNames = func() map[string]wasm.Features {
	names := map[string]wasm.Features{"2.0": wasm.V2, "3.0": generate.Extensions}
	for feature, name := range inspect.Proposals {
		if generate.Extensions.Has(feature) {
			names[name] = feature
		}
	}
	return names
}()

func (d *diffFlags) generatedFeatures() (features wasm.Features, err error) {
	for name := range strings.SplitSeq(d.features, ",") {
		feature, ok := generatedFeatureNames[name]
		if !ok {
			return 0, usagef("unknown feature %q for --features, want any of %s", name, strings.Join(slices.Sorted(maps.Keys(generatedFeatureNames)), ", "))
		}
		features |= feature
	}
	if beyond := features &^ compare.WazeroFeatures; beyond != 0 && d.oracle != "node" {
		return 0, usagef("wazero cannot run generated programs with %v; --oracle node can", beyond)
	}
	if features == wasm.RelaxedSIMD && !d.simd {
		return 0, usagef("--simd=false leaves nothing of --features %s", d.features)
	}
	return features, nil
}

func (d *diffFlags) printFinding(w io.Writer, f compare.Finding) {
	words := []string{"--generate", "1", "--seed", strconv.FormatUint(f.Seed, 10)}
	if d.set.Changed("features") {
		words = append(words, "--features", d.features)
	}
	again := d.commandLine(words...)
	fmt.Fprintf(w, "seed %d: %v\nreproduce with:\n  %s\n", f.Seed, f.Difference, again)
}

func (d *diffFlags) saveReduced(ctx context.Context, w io.Writer, campaign *compare.Campaign, f compare.Finding) error {
	ctx, cancel := context.WithTimeout(ctx, reductionLimit)
	defer cancel()
	f = campaign.Reduce(ctx, f)
	path := cmp.Or(d.output, fmt.Sprintf("diff-%d.wat", f.Seed))
	if err := exefile.WriteAll(exefile.File{Path: path, Data: []byte(f.Text), Mode: 0o666}); err != nil {
		return err
	}
	d.opts.General, d.opts.Config.GCStress = f.General, f.GCStress
	again := d.commandLine("--seed", strconv.FormatUint(f.Seed, 10), path)
	fmt.Fprintf(w, "reduced to %s: %v\nreproduce with:\n  %s\n", path, f.Difference, again)
	return nil
}
