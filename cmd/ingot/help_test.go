package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
)

func TestHelp(t *testing.T) {
	s := newShell(t)
	overview := s.ingot("--help").stdout
	s.ingot("help").prints(overview)
	for _, c := range commands {
		if !strings.Contains(overview, c.summary) {
			t.Errorf("the overview lacks %s", c.name)
		}
		help := s.ingot(c.name, "-h").stdout
		s.ingot("help", c.name).prints(help)
		if !strings.Contains(help, "Usage:\n  ingot "+c.name) || c.operands != "" && !strings.Contains(help, "Examples:\n") {
			t.Errorf("the help of %s lacks its usage or examples:\n%s", c.name, help)
		}
	}
}

func TestManualIsComplete(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "cli.md"))
	if err != nil {
		t.Fatal(err)
	}
	var terms []string
	for _, name := range compile.TechniqueNames() {
		terms = append(terms, "`"+name+"`")
	}
	for _, c := range []*command{buildCommand, runCommand} {
		flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
		c.setup(flags)
		flags.VisitAll(func(f *pflag.Flag) { terms = append(terms, "`--"+f.Name) })
	}
	for _, term := range terms {
		if !strings.Contains(string(page), term) {
			t.Errorf("docs/cli.md does not mention %s", term)
		}
	}
}

func TestInternalErrorsAskForAReport(t *testing.T) {
	const trace = "goroutine 1"
	for _, bug := range []error{&ingot.InternalError{Stack: []byte(trace)}, &compile.InternalError{Stack: []byte(trace)}} {
		var message strings.Builder
		status := report(t.Context(), &message, "", fmt.Errorf("m.wasm: %w", bug))
		if status != exitInternal || !strings.Contains(message.String(), "bug in Ingot") || !strings.Contains(message.String(), trace) {
			t.Errorf("%T: status %d and %q", bug, status, &message)
		}
	}
}
