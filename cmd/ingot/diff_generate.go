package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/ingot-wasm/ingot/internal/exefile"
	"github.com/ingot-wasm/ingot/spec-tests/compare"
)

const reductionLimit = 2 * time.Minute

func (d *diffFlags) compareGenerated(ctx context.Context, std streams) error {
	if d.generate < 1 {
		return usagef("--generate is %d, want at least 1", d.generate)
	}
	if err := d.completeOptions(std); err != nil {
		return err
	}
	// Little stays alive between programs, so the default would collect after nearly each.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	std, progress := std.withProgress("Comparing")
	defer progress.Stop()
	campaign := &compare.Campaign{
		Options: d.opts, SIMD: d.simd,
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

func (d *diffFlags) printFinding(w io.Writer, f compare.Finding) {
	again := d.commandLine("--generate", "1", "--seed", strconv.FormatUint(f.Seed, 10))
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
	d.opts.General = f.General
	again := d.commandLine("--seed", strconv.FormatUint(f.Seed, 10), path)
	fmt.Fprintf(w, "reduced to %s: %v\nreproduce with:\n  %s\n", path, f.Difference, again)
	return nil
}
