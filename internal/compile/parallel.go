package compile

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// run compiles the jobs on the configured number of workers.
//
// The largest go first, so that no core is left to finish a giant alone. What
// is printed, and which of several errors is returned, do not depend on timing.
func (b *build) run(ctx context.Context, jobs []*job) error {
	queue := slices.Clone(jobs)
	slices.SortStableFunc(queue, func(x, y *job) int { return cmp.Compare(y.size, x.size) })

	finished := trackProgress(ctx, jobs)
	var taken atomic.Int64
	var failed atomic.Bool
	work := func() {
		w := b.tools.takeWorker()
		for !failed.Load() && ctx.Err() == nil {
			next := int(taken.Add(1)) - 1
			if next >= len(queue) {
				break
			}
			j := queue[next]
			if j.err = w.compile(j); j.err != nil {
				failed.Store(true)
				return // w is in an unknown state
			}
			finished(j)
		}
		b.tools.workers.Put(w)
	}
	var helpers sync.WaitGroup
	for range min(cmp.Or(b.cfg.Workers, runtime.GOMAXPROCS(0)), len(queue)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()

	// A job that was taken always finishes, so all before the first failure ran.
	var err error
	if i := slices.IndexFunc(queue, func(j *job) bool { return j.err != nil }); i >= 0 {
		err = queue[i].err
	}
	return cmp.Or(err, b.writeDumps(jobs), ctx.Err())
}

func (b *build) writeDumps(jobs []*job) error {
	for _, j := range jobs {
		if j.dump != nil && j.dump.Len() > 0 {
			// The IR knows functions only by their symbols.
			if _, err := fmt.Fprintf(b.cfg.Dump, "; %q\n%s\n", j.label, j.dump); err != nil {
				return err
			}
		}
	}
	return nil
}
