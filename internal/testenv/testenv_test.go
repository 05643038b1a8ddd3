package testenv

import (
	"runtime"
	"testing"
)

// outcome records how a test was ended.
type outcome struct {
	testing.TB
	ended string
}

func (o *outcome) Fatalf(string, ...any) { o.ended = "failed"; runtime.Goexit() }
func (o *outcome) Skipf(string, ...any)  { o.ended = "skipped"; runtime.Goexit() }

func TestAbsenceSkipsExceptInCI(t *testing.T) {
	t.Setenv("INGOT_SHARED", t.TempDir())
	for ci, want := range map[string]string{"": "skipped", "true": "failed"} {
		t.Setenv("CI", ci)
		for name, find := range map[string]func(testing.TB, string) string{"Shared": Shared, "Program": Program, "SpecSuite": SpecSuite} {
			o, done := &outcome{TB: t}, make(chan struct{})
			go func() {
				defer close(done)
				find(o, "no-such-thing")
			}()
			if <-done; o.ended != want {
				t.Errorf("%s with CI=%q: the test %q, want %s", name, ci, o.ended, want)
			}
		}
	}
}
