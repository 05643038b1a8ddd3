package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ingot-wasm/ingot/internal/compile"
)

const library = `(module
	(import "env" "log" (func (param i32)))
	(memory 1 2) (data (i32.const 0) "abc")
	(func $small (export "a") (param i32) (result i32) (i32.load (local.get 0)))
	(func $big (export "b") (param i32) (result i32) (i32.div_u (i32.const 7) (i32.extend8_s (local.get 0)))))`

func (e ended) shows(phrases ...string) {
	e.t.Helper()
	e.says(0)
	for _, phrase := range phrases {
		if !strings.Contains(e.stdout, phrase) {
			e.t.Errorf("%s: the output lacks %q:\n%s", e.command, phrase, e.stdout)
		}
	}
}

func TestInspectSummary(t *testing.T) {
	s := newShell(t)
	s.write("lib.wat", library)
	s.ingot("inspect", "lib.wat").shows("sign-extension", "env  log  func (i32) -> ()", "as an executable: no", "as an object file: yes")

	var got, want map[string]any
	s.check(json.Unmarshal([]byte(s.ingot("inspect", "lib.wat", "--json", "--top", "1").stdout), &got))
	s.check(json.Unmarshal([]byte(`{
		"file": "lib.wat", "object": {"buildable": true},
		"features": ["sign-extension"], "unsupported_features": [], "custom_sections": [],
		"imports": [{"module": "env", "name": "log", "kind": "func", "type": "func (i32) -> ()"}],
		"exports": [
			{"name": "a", "kind": "func", "type": "func (i32) -> (i32)"},
			{"name": "b", "kind": "func", "type": "func (i32) -> (i32)"}],
		"memories": [{"min_pages": 1, "max_pages": 2, "address_bits": 32, "shared": false}],
		"functions": 2, "code_bytes": 13, "data_bytes": 3,
		"largest_functions": [{"index": 2, "name": "big", "bytes": 7}]}`), &want))
	want["bytes"] = float64(len(library))
	refusal := strings.TrimSpace(strings.NewReplacer("ingot: ", "", "lib.wat: ", "").Replace(s.ingot("build", "lib.wat").stderr))
	want["executable"] = map[string]any{"buildable": false, "reason": refusal}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the summary differs (-want +got):\n%s", diff)
	}

	s.write("switch.wat", `(module (func suspend 0))`)
	if e := s.ingot("inspect", "switch.wat", "--json"); e.status != exitFailure || !json.Valid([]byte(e.stdout)) || !strings.Contains(e.stdout, "stack switching") {
		t.Errorf("a refused module gave status %d and %s", e.status, e.stdout)
	}
}

func TestInspectFunction(t *testing.T) {
	s := newShell(t)
	s.write("lib.wat", library)
	s.ingot("inspect", "lib.wat", "-f", "big").shows(`; "big"`, "div ", "; integer divide by zero")
	s.ingot("inspect", "lib.wat", "-f", "2", "--target", "linux/arm64").shows("udiv w")
	s.ingot("inspect", "lib.wat", "-f", "a", "--bounds-checks", "explicit").shows("; out of bounds memory access")
	s.ingot("inspect", "lib.wat", "-f", "b", "--show", "cfg").shows("digraph", "region 1")
	s.ingot("inspect", "lib.wat", "-f", "b", "--show", "values", "--after", "input").shows("digraph", "div_u")
	s.ingot("inspect", "lib.wat", "-f", "b", "-o", "b.html").prints("")
	if page := s.read("b.html"); !strings.HasPrefix(page, "<!doctype html>") || !strings.Contains(page, "lib.wat · linux/amd64 · -O2 · object") {
		t.Errorf("the page is %.2000s", page)
	}
}

func TestInspectShowsWhatABuildPrints(t *testing.T) {
	s := newShell(t)
	passes := compile.PassNames()
	for _, pass := range []string{passes[0], "select", passes[len(passes)-1]} {
		built := s.ingot("build", s.hello(), "--print-after", pass, "--print-func", "_start", "-o", "app")
		s.ingot("inspect", s.hello(), "--func", "_start", "--after", pass).prints(strings.TrimSuffix(built.stderr, "\n"))
	}
}

func TestInspectWithAProfile(t *testing.T) {
	s := newShell(t)
	s.write("m.wat", `(module (memory (export "memory") 1) (func (export "_start") (local i32)
		(loop (i32.store (local.get 0) (local.get 0))
			(br_if 0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 500))))))`)
	s.ingot("run", "--profile-generate", "m.wat").prints("")
	built := s.ingot("build", "m.wat", "--profile-use", defaultProfile, "--print-after", "allocate", "--print-func", "_start")
	guided := s.ingot("inspect", "m.wat", "-f", "_start", "--show", "ir", "--profile-use", defaultProfile)
	guided.prints(strings.TrimSuffix(built.stderr, "\n"))
	if guessed := s.ingot("inspect", "m.wat", "-f", "_start", "--show", "ir"); guessed.stdout == guided.stdout {
		t.Errorf("the profile changed nothing in\n%s", guided.stdout)
	}
	s.ingot("inspect", s.hello(), "-f", "_start", "--profile-use", defaultProfile).says(exitFailure, defaultProfile)
}

func TestInspectMistakes(t *testing.T) {
	s := newShell(t)
	s.write("lib.wat", library)
	s.write("kept", "precious")
	for args, phrase := range map[string]string{
		"big":                            "after --func",
		"--show ir":                      "--show needs --func",
		"--top -1":                       "want 0 or more",
		"-o lib.wat":                     "would replace the module",
		"-f big --json":                  "cannot go with --func",
		"-f big --show png":              "only asm, ir",
		"-f big --after nothing":         "the passes are input",
		"-f big --after input -o p.html": "not html",
		"-f big --print-after input":     "--after",
		"-f big --emit library":          "want executable or object",
		"-f bi -o kept":                  `2 "big"`,
	} {
		s.ingot(append([]string{"inspect", "lib.wat"}, strings.Fields(args)...)...).says(exitUsage, phrase)
	}
	s.ingot("inspect", "lib.wat", "-f", "big", "--emit", "executable").says(exitFailure, "lib.wat: ", `"_start"`)
	if s.read("kept") != "precious" || s.read("lib.wat") != library {
		t.Error("a refused command changed a file")
	}
}
