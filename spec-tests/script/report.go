package script

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// Totals counts commands by their status.
type Totals struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// Count totals the commands of files.
func Count(files ...File) (t Totals) {
	for _, file := range files {
		for _, outcome := range file.Outcomes {
			switch outcome.Status {
			case Passed:
				t.Passed++
			case Failed:
				t.Failed++
			case Skipped:
				t.Skipped++
			}
		}
	}
	return t
}

func (t Totals) String() string {
	return fmt.Sprintf("%d passed, %d failed, %d skipped", t.Passed, t.Failed, t.Skipped)
}

// Describe writes a command that did not pass, for a person.
func (o Outcome) Describe(path string) string {
	got := strings.ReplaceAll(strings.TrimSpace(o.Got), "\n", "\n            ")
	switch {
	case o.Line == 0:
		return o.Got // it names the file itself
	case o.Status == Skipped:
		return fmt.Sprintf("%s:%d: %s skipped: %s", path, o.Line, o.Command, got)
	}
	return fmt.Sprintf("%s:%d: %s failed\n  expected: %s\n  got:      %s", path, o.Line, o.Command, o.Expected, got)
}

// WriteJSON writes one object, which lists the commands that did not pass.
func WriteJSON(w io.Writer, files []File) error {
	type fileReport struct {
		Path string `json:"path"`
		Totals
		Seconds  float64   `json:"seconds"`
		Problems []Outcome `json:"problems"`
	}
	report := struct {
		Totals
		Files []fileReport `json:"files"`
	}{Totals: Count(files...)}
	for _, file := range files {
		problems := []Outcome{}
		for _, outcome := range file.Outcomes {
			if outcome.Status != Passed {
				problems = append(problems, outcome)
			}
		}
		report.Files = append(report.Files, fileReport{file.Path, Count(file), file.Elapsed.Seconds(), problems})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Time  string      `xml:"time,attr"`
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (t Totals) junit() junitCounts {
	return junitCounts{t.Passed + t.Failed + t.Skipped, t.Failed, t.Skipped}
}

// JUnit returns a report with a test suite for each file, and a test case for
// each command.
func JUnit(files []File) ([]byte, error) {
	report := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: Count(files...).junit()}
	for _, file := range files {
		suite := junitSuite{Name: file.Path, junitCounts: Count(file).junit(), Time: fmt.Sprintf("%.3f", file.Elapsed.Seconds())}
		for _, outcome := range file.Outcomes {
			c := junitCase{Name: fmt.Sprintf("line %d: %s", outcome.Line, outcome.Command), Class: file.Path}
			switch outcome.Status {
			case Failed:
				c.Failure = &junitMessage{"expected " + outcome.Expected, outcome.Describe(file.Path)}
			case Skipped:
				c.Skipped = &junitMessage{Message: outcome.Got}
			}
			suite.Cases = append(suite.Cases, c)
		}
		report.Suites = append(report.Suites, suite)
	}
	body, err := xml.MarshalIndent(report, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, body), err
}
