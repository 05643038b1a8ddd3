package compile

import (
	"context"
	"sync/atomic"
)

// Progress is told how much of a module's code has been compiled, in units of
// its own, after each function. Several goroutines may call it at once.
type Progress func(done, total int)

type progressKey struct{}

// WithProgress returns a context under which builds call report. It travels so,
// and not in Config, because it is no part of what is built or cached.
func WithProgress(ctx context.Context, report Progress) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// trackProgress returns what to call as each of the jobs is finished. The
// runtime's are too few to count.
func trackProgress(ctx context.Context, jobs []*job) func(*job) {
	report, ok := ctx.Value(progressKey{}).(Progress)
	if !ok || len(jobs) == 0 || jobs[0].unit == nil {
		return func(*job) {}
	}
	total := 0
	for _, j := range jobs {
		total += j.size
	}
	report(0, total)
	var done atomic.Int64
	return func(j *job) { report(int(done.Add(int64(j.size))), total) }
}
