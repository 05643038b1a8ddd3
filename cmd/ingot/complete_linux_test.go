package main

import (
	"os"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
)

// The name means much to a shell, and the other would clear the screen.
const namedFunctions = `(module (func (export "odd::name(a b, $(>ran))*")) (func (export "other\1b[2J")))`

func TestCandidates(t *testing.T) {
	s := newShell(t)
	s.write("m.wat", namedFunctions)
	for line, want := range map[string]string{
		"in":                       "inspect",
		"help b":                   "build",
		"completion ":              "bash|zsh|fish",
		"build m.wat --ta":         "--target",
		"build m.wat --he":         "--help",
		"build --target ":          "linux/amd64|linux/arm64",
		"build --target=linux/ar":  "--target=linux/arm64",
		"build -O ":                "0|1|2",
		"build --disable gcm,reg":  "gcm,regions",
		"diff --oracle ":           "interpreter|compiler|node",
		"diff --features gc,ta":    "gc,tail-call",
		"spec --features ":         "2.0|3.0",
		"build --verify ":          "",
		"build -o ":                "",
		"run --ta":                 "--target",
		"run m.wat --ta":           "",
		"inspect --print":          "",
		"inspect m.wat -f o":       "odd::name(a b, $(>ran))*",
		"inspect /dev/stdin -f o":  "",
		"inspect m.wat --after se": "select",
		"nothing --":               "",
	} {
		var got []string
		for candidate := range strings.Lines(s.ingot(append([]string{completeCommand}, strings.Split(line, " ")...)...).stdout) {
			word, _, _ := strings.Cut(candidate, "\t")
			got = append(got, word)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}
	s.ingot("completion", "csh").says(exitUsage, "bash, zsh, fish")
}

func TestCompletionInShells(t *testing.T) {
	for name, start := range map[string]struct{ flags, setup string }{
		"bash": {"--norc -i", "source <(ingot completion bash)"},
		"zsh":  {"-f -i", "autoload compinit; compinit -u -D; source <(ingot completion zsh)"},
		"fish": {"--no-config -i", "ingot completion fish | source"},
	} {
		t.Run(name, func(t *testing.T) {
			program, s := testenv.Program(t, name), newShell(t)
			self, err := os.Executable()
			s.check(err)
			home := t.TempDir()
			s.check(os.Symlink(self, home+"/ingot"))
			s.env = append(s.env, "HOME="+home, "PATH="+home+":"+os.Getenv("PATH"), "TERM=dumb")
			s.write("module.wat", namedFunctions)

			c := s.onTerminal(program, strings.Fields(start.flags)...)
			c.press(start.setup + "; printf '%s%s\\n' rea dy\n")
			c.await("ready\r\n")
			c.press("ingot insp\tmodu\t--tar\tlinux/ar\t--cpu=ar\t--func od\t-o out; exit\n")
			c.end(0)
			if out := s.read("out"); !strings.HasPrefix(out, `; "odd::name(a b, $(>ran))*"`) || !strings.Contains(out, "c0035fd6  ret") {
				t.Errorf("the completed command wrote %q", out)
			}
			if _, err := os.Stat(s.path("ran")); err == nil {
				t.Error("the shell ran part of a function's name")
			}
		})
	}
}
