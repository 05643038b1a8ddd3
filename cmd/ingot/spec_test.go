package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"strings"
	"testing"
)

// runWithFiles runs a command line in a new directory that holds the files.
func runWithFiles(t *testing.T, files map[string]string, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var out, messages strings.Builder
	status = execute(t.Context(), streams{strings.NewReader(""), &out, &messages}, args)
	return status, out.String(), messages.String()
}

var specScripts = map[string]string{
	"good.wast": "(module (func (export \"f\")))\r\n(invoke \"f\")",
	"bad.wast": `(module (func (export "<\1b>") (result i32) (i32.const 4)))
		(assert_return (invoke "<\1b>") (i32.const 5))
		(module (memory 1 (pagesize 1)))`,
	"notes.txt": "not a script",
}

func TestSpecReport(t *testing.T) {
	status, stdout, _ := runWithFiles(t, specScripts, "spec", ".")
	const want = `bad.wast:2: assert_return "<\x1b>" failed
  expected: (i32.const 5)
  got:      (i32.const 4)
bad.wast: 1 passed, 1 failed, 1 skipped
3 passed, 1 failed, 1 skipped
`
	if status != exitFailure || stdout != want {
		t.Errorf("got status %d and\n%swant status 1 and\n%s", status, stdout, want)
	}
	if status, stdout, _ := runWithFiles(t, specScripts, "spec", "good.wast", "-O0"); status != 0 || stdout != "2 passed, 0 failed, 0 skipped\n" {
		t.Errorf("got status %d and %q for a script that holds", status, stdout)
	}
}

func TestSpecTellsExceptionsFromTraps(t *testing.T) {
	_, stdout, _ := runWithFiles(t, map[string]string{"a.wast": `(module (tag) (func (export "throw") throw 0) (func (export "trap") unreachable))
		(assert_trap (invoke "throw") "uncaught exception")
		(assert_exception (invoke "trap"))
		(assert_exception (invoke "throw"))`}, "spec", "a.wast")
	const want = `a.wast:2: assert_trap "throw" failed
  expected: trap "uncaught exception"
  got:      an uncaught exception
a.wast:3: assert_exception "trap" failed
  expected: an uncaught exception
  got:      trap "unreachable"
a.wast: 2 passed, 2 failed, 0 skipped
`
	if !strings.HasPrefix(stdout, want) {
		t.Errorf("got\n%swant\n%s", stdout, want)
	}
}

func TestSpecFeatures(t *testing.T) {
	script := map[string]string{"tail.wast": "(module (func return_call 0))"}
	for features, want := range map[string]string{"2.0": "0 passed, 1 failed", "3.0": "1 passed, 0 failed", "": "1 passed, 0 failed"} {
		if _, stdout, stderr := runWithFiles(t, script, "spec", "--features", features, "tail.wast"); !strings.HasSuffix(stdout, want+", 0 skipped\n") {
			t.Errorf("--features %q: got %q, want %s", features, stdout+stderr, want)
		}
	}
}

func TestSpecMachineReports(t *testing.T) {
	_, stdout, stderr := runWithFiles(t, specScripts, "spec", "--json", "--junit", "out.xml", ".")
	if !strings.HasSuffix(stderr, "3 passed, 1 failed, 1 skipped\n") {
		t.Errorf("standard error is %q, want it to end in the totals", stderr)
	}
	var report struct {
		Passed int
		Files  []struct{ Problems []struct{ Line int } }
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || report.Passed != 3 || report.Files[0].Problems[0].Line != 2 {
		t.Errorf("error %v in %s", err, stdout)
	}
	var junit struct {
		Tests    int      `xml:"tests,attr"`
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	data, _ := os.ReadFile("out.xml")
	if err := xml.Unmarshal(data, &junit); err != nil || junit.Tests != 5 || len(junit.Failures) != 1 {
		t.Errorf("error %v in %s", err, data)
	}
}

func TestSpecBadInput(t *testing.T) {
	for _, test := range []struct {
		args   string
		status int
		says   string
	}{
		{"spec", exitUsage, "no scripts"},
		{"spec --features 9 a.wat", exitUsage, `"9"`},
		{"spec absent.wast", exitFailure, "absent.wast"},
		{"spec .", exitFailure, "no .wast files"},
		{"spec a.wat", exitFailure, "a.wat:1:"},
	} {
		status, stdout, stderr := runWithFiles(t, map[string]string{"a.wat": "(module"}, strings.Fields(test.args)...)
		if status != test.status || !strings.Contains(stdout+stderr, test.says) {
			t.Errorf("%s: got status %d and %q, want %d and %q", test.args, status, stdout+stderr, test.status, test.says)
		}
	}
}
