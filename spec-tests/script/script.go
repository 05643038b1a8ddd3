// Package script runs .wast scripts on Ingot's machine code.
//
// It is a testing tool, not an offered API: it may change in any release.
package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// Options says how scripts are run.
type Options struct {
	Config   compile.Config
	Features wasm.Features
	// General compiles every module as linked ones are. Otherwise a module that
	// shares nothing with another is a closed world, as in an executable.
	General bool
	// Timeout bounds one command's running time; zero means DefaultTimeout.
	Timeout time.Duration
}

// DefaultTimeout is far above what any command of the suites needs.
const DefaultTimeout = 10 * time.Second

// Status is how a command went.
type Status string

// The statuses. Only a command that needs an extension Ingot lacks is skipped.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Outcome is the result of one command.
type Outcome struct {
	Line    int    `json:"line"`
	Command string `json:"command"`
	Status  Status `json:"status"`
	// Expected and Got are empty for a command that passed.
	Expected string `json:"expected,omitempty"`
	Got      string `json:"got,omitempty"`
}

// Run runs a script, and returns an outcome for each command. A script that
// cannot be parsed has one, which is a failure.
func Run(ctx context.Context, opts Options, name string, source []byte) []Outcome {
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	script, err := text.ParseScript(name, source)
	if err != nil {
		return unreadable(err)
	}
	steps := plan(&opts, script)
	outcomes := make([]Outcome, len(steps))
	for i, s := range steps {
		outcomes[i] = s.run(ctx)
		if s.subject != nil && s.subject.world != nil && s.subject.world.last == s {
			s.subject.world.close()
		}
	}
	return outcomes
}

func unreadable(err error) []Outcome {
	return []Outcome{{Command: "script", Status: Failed, Expected: "a script", Got: err.Error()}}
}

// lacking wraps the error of a module or command that needs an extension.
type lacking struct{ error }

func (s *step) run(ctx context.Context) Outcome {
	outcome := Outcome{Line: s.Line, Command: s.Kind.String(), Status: Passed}
	if s.Action != nil {
		outcome.Command += fmt.Sprintf(" %q", s.Action.Name)
	}
	results, err := s.execute(ctx)
	_, skipped := errors.AsType[lacking](err)
	expected, ok := judge(s.Command, results, err)
	if ok && !skipped {
		return outcome
	}
	outcome.Status, outcome.Expected, outcome.Got = Failed, expected, describe(s.Command, results, err)
	if skipped {
		outcome.Status = Skipped
	} else if s.holdsInVersion2() {
		outcome.Expected += ", as it is with --features 2.0"
	}
	return outcome
}

// holdsInVersion2 finds the assertions of 2.0's scripts that 3.0 made false.
func (s *step) holdsInVersion2() bool {
	if s.Kind != text.AssertMalformed && s.Kind != text.AssertInvalid {
		return false
	}
	_, err := s.Module.Load(wasm.V2)
	_, ok := judge(s.Command, nil, err)
	return ok
}
