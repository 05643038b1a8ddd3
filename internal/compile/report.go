package compile

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/ingot-wasm/ingot/regalloc"
)

// emission is the name, in errors and reports, of what follows the passes.
const emission = "emit"

// report is what one function cost to compile, and what its allocation costs.
type report struct {
	stages []time.Duration // translation, each pass, emission
	stats  regalloc.Stats
	since  time.Time
}

// lap ends a stage. Without a report it does nothing.
func (r *report) lap() {
	if r != nil {
		now := time.Now()
		r.stages, r.since = append(r.stages, now.Sub(r.since)), now
	}
}

// writeReport sums the jobs' reports. The allocator's figures are weighted by
// frequency within a function, and functions count by their size.
func writeReport(out io.Writer, jobs []*job) error {
	names := slices.Concat([]string{translation}, PassNames(), []string{emission})
	times := make([]time.Duration, len(names))
	var total time.Duration
	var size, spills, reloads, copies float64
	for _, j := range jobs {
		for i, spent := range j.report.stages {
			times[i], total = times[i]+spent, total+spent
		}
		stats := j.report.stats
		weight := float64(j.size) / stats.Instructions
		size, spills, reloads, copies = size+float64(j.size), spills+float64(weight*stats.Spills), reloads+float64(weight*stats.Reloads), copies+float64(weight*stats.Copies)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "stage\tseconds\tshare\t")
	for i, name := range names {
		fmt.Fprintf(table, "%s\t%.3f\t%.1f%%\t\n", name, times[i].Seconds(), 100*times[i].Seconds()/total.Seconds())
	}
	fmt.Fprintf(table, "%d functions\t%.3f\t\t\n", len(jobs), total.Seconds())
	fmt.Fprintf(table, "for each 100 instructions run, by estimate: %.2f spills, %.2f reloads, %.2f copies\n",
		100*spills/size, 100*reloads/size, 100*copies/size)
	return table.Flush()
}
