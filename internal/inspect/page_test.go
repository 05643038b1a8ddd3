package inspect

import (
	"context"
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
)

// seen is what testdata/page_test.js reports.
type seen struct {
	Error, Heading, Hash, Source, Hottest                       string
	Injected, Requests, Spills, Regions, RegionRows, LeftMarked int
	Stages, AtFirst, Toggled, WithChanges, WithValue            []string
	SideBySide, ScrolledToSource, SecondSpill                   bool
}

func TestPageInChromium(t *testing.T) {
	t.Parallel()
	subject := choose(t, crowded(30), "crowded")
	document := must(must(subject.Page("settings"))(t).HTML())(t)
	got := browse(t, string(document)+`<script type="module">`+string(must(os.ReadFile("testdata/page_test.js"))(t))+"</script>")

	// The counts come by other ways than the page's.
	allocated := must(subject.IR("allocate"))(t)
	regions := regexp.MustCompile(`region \d+`).FindAllString(must(subject.ControlFlow("allocate"))(t), -1)
	slices.Sort(regions)
	want := seen{
		Heading: strconv.Quote(awkwardName),
		Stages:  slices.Concat([]string{"wasm"}, compile.PassNames(), []string{"code"}),
		AtFirst: []string{"wasm", "roots", "allocate", "code"}, SideBySide: true,
		Spills: strings.Count(allocated, "\n    ; slot"), Regions: len(slices.Compact(regions)),
		Toggled: []string{"wasm", "select", "allocate", "code"}, Hash: "#wasm,select,allocate,code",
		WithChanges: []string{"select"}, WithValue: []string{"select", "allocate"},
		Source: "call $yield", ScrolledToSource: true, SecondSpill: true, Hottest: got.Hottest,
	}
	want.RegionRows = want.Regions
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the page differs (-want +got):\n%s", diff)
	}
	if want.Spills < 2 || want.Regions < 2 || !strings.Contains(got.Hottest, "loop depth 1") {
		t.Errorf("%d spills, %d regions and the hottest block %q; want several of each, and a loop", want.Spills, want.Regions, got.Hottest)
	}
}

// browse loads a page, and returns the JSON that its scripts leave in its body.
func browse(t *testing.T, document string) (result seen) {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "page.html")
	if err := os.WriteFile(path, []byte(document), 0o666); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"),
		"--window-size=1600,900", "--dump-dom", "file://" + path,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium will not start as root with one
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	dom := must(exec.CommandContext(ctx, testenv.Program(t, "chromium"), args...).Output())(t)
	_, body, _ := strings.Cut(string(dom), "<body>")
	body, _, _ = strings.Cut(body, "</body>")
	if err := json.Unmarshal([]byte(html.UnescapeString(body)), &result); err != nil {
		t.Fatalf("%v in %.500q", err, body)
	}
	return result
}
