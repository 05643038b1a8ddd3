package main

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestHelpFitsAndListsEveryFlag(t *testing.T) {
	for _, c := range commands {
		var help strings.Builder
		flags, _ := c.newFlags()
		c.printHelp(&help, flags)
		flags.VisitAll(func(f *pflag.Flag) {
			if !f.Hidden && !strings.Contains(help.String(), "  --"+f.Name) && !strings.Contains(help.String(), ", --"+f.Name) {
				t.Errorf("the help of %s lacks --%s", c.name, f.Name)
			}
		})
		printOverview(&help)
		for line := range strings.SplitSeq(help.String(), "\n") {
			if len(line) > helpWidth {
				t.Errorf("%s: too wide: %s", c.name, line)
			}
		}
	}
}

func TestHabitsFromOtherTools(t *testing.T) {
	s := newShell(t)
	s.ingot(s.hello()).says(exitUsage, "a command comes first")
	s.ingot("build", s.hello(), "-output=app").says(exitUsage, "two dashes: --output")
	s.ingot("build", s.hello(), "-target", "linux/amd64").says(exitUsage, "two dashes: --target")
	s.ingot("build", s.hello(), "-o", "-").says(exitUsage, "/dev/stdout")
	s.ingot("build", "-", "-o", "app").says(exitFailure, "/dev/stdin")
	if files, err := os.ReadDir(s.dir); len(files) > 0 || err != nil {
		t.Errorf("the mistakes left %v, %v", files, err)
	}
	s.ingot("run", s.hello(), "-target").prints(greeting)
	s.ingot("inspect", s.hello(), "-o", "-json").prints("")
}
