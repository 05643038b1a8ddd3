package main

import (
	"context"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/terminal"
)

// withProgress starts a progress line if standard error is a terminal, and
// returns streams that keep clear of it. The caller stops it.
func (s streams) withProgress(verb string) (streams, *terminal.Progress) {
	progress := terminal.StartProgress(s.err, verb)
	return streams{s.in, progress.Beside(s.out), progress.Beside(s.err)}, progress
}

// withCompileProgress is withProgress for the one build that runs under the
// context that it returns.
func (s streams) withCompileProgress(ctx context.Context) (context.Context, streams, *terminal.Progress) {
	s, progress := s.withProgress("Compiling")
	if progress != nil {
		ctx = compile.WithProgress(ctx, progress.Update)
	}
	return ctx, s, progress
}
