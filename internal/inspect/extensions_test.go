package inspect

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/inspect/page"
	"github.com/ingot-wasm/ingot/wasm"
)

func extensions(t *testing.T) *wasm.Module {
	return load(t, string(must(os.ReadFile("testdata/extensions.wat"))(t)))
}

// eachTarget gives run a way to choose functions of testdata/extensions.wat.
func eachTarget(t *testing.T, run func(t *testing.T, target string, choose func(name string) *Subject)) {
	for _, target := range []string{"linux/amd64", "linux/arm64"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			m, cfg := extensions(t), withoutInlining
			cfg.Target, cfg.Verify = target, true
			inspector := must(compile.NewInspector(cfg, m, nil))(t)
			run(t, target, func(name string) *Subject { return must(Choose(m, inspector, name))(t) })
		})
	}
}

func wantMatch(t *testing.T, what, shown, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(shown) {
		t.Errorf("%s lacks %s:\n%s", what, pattern, shown)
	}
}

func textOf(column page.Column) string {
	var out strings.Builder
	for _, block := range column.Blocks {
		for _, line := range block.Lines {
			out.WriteString(line.Text + " ; " + line.Note + "\n")
		}
	}
	return out.String()
}

func TestEveryViewOfEveryExtension(t *testing.T) {
	eachTarget(t, func(t *testing.T, target string, choose func(string) *Subject) {
		for _, test := range []struct{ name, source, ir, amd64, arm64 string }{
			{"thrower", `throw 0`, `runtime\.Throw`, `call +runtime\.Throw`, `bl +runtime\.Throw`},
			{"tail", `return_call \$thrower`, `tail_call @`, `jmp +func1 +; thrower`, ` b +func1 +; thrower`},
			{"tail_indirect", `return_call_indirect`, `tail_call v`, `jmp +(r|qword)`, ` br +x`},
			{"try_table", `try_table.*\(catch 0 1\) \(catch_all_ref 0\)`, `catch -> `, `lands here`, `lands here`},
			{"legacy", `(?s)delegate 0.*catch 0.*rethrow 0`, `catch -> `, `lands here`, `lands here`},
			{"call_ref", `call_ref 0`, `call v`, `call +(r|qword)`, `blr +x`},
			{"structs", `struct\.new 2`, ` ref = `, `; cast failure`, `; cast failure`},
			{"arrays", `array\.get_u 3`, ` ref = `, `; out of bounds array`, `; out of bounds array`},
			{"memories", `i32\.load 2`, `trap_if`, `; out of bounds memory`, `; out of bounds memory`},
			{"relaxed", `f32x4\.relaxed_madd`, `v128 = `, `vfmadd`, `fmla`},
			{"wide", `i64\.add128`, `i64 = mul`, ` mulx? `, `umulh`},
			{"atomics", `atomic\.fence`, `atomic_compare_exchange`, `lock cmpxchg`, `stlxr`},
		} {
			s, code := choose(test.name), test.amd64
			if target == "linux/arm64" {
				code = test.arm64
			}
			wantMatch(t, test.name+"'s IR", must(s.IR("input"))(t), test.ir)
			wantMatch(t, test.name+"'s code", must(s.Assembly())(t), code)
			for _, pass := range []string{"input", "allocate"} {
				ir := must(s.IR(pass))(t)
				blocks, _ := draw(t, must(s.ControlFlow(pass))(t))
				if want := len(regexp.MustCompile(`(?m)^b\d+:`).FindAllString(ir, -1)); len(blocks.Objects) != want {
					t.Errorf("%s after %s is drawn with %d blocks, want %d", test.name, pass, len(blocks.Objects), want)
				}
				if _, uses := draw(t, must(s.ValueGraph(pass))(t)); len(uses) == 0 {
					t.Errorf("%s after %s is drawn with no uses", test.name, pass)
				}
			}
			p := must(s.Page(""))(t)
			if want := len(compile.PassNames()) + 2; len(p.Columns) != want {
				t.Errorf("%s's page has %d columns, want %d", test.name, len(p.Columns), want)
			}
			wantMatch(t, test.name+"'s first column", textOf(p.Columns[0]), test.source)
		}
	})
}

func TestExceptionEdgesStandOut(t *testing.T) {
	eachTarget(t, func(t *testing.T, _ string, choose func(string) *Subject) {
		s := choose("try_table")
		for _, pass := range []string{"input", "allocate"} {
			catch := regexp.MustCompile(`catch -> b\d+\S*, (b\d+)`).FindStringSubmatch(must(s.IR(pass))(t))
			_, edges := draw(t, must(s.ControlFlow(pass))(t))
			edges = slices.DeleteFunc(edges, func(edge string) bool { return !strings.HasSuffix(edge, " dotted throws") })
			if catch == nil || len(edges) != 1 || !strings.Contains(edges[0], ">"+catch[1]+" ") {
				t.Errorf("after %s the exception edges are %q, for the catch %q", pass, edges, catch)
			}
		}
		code := must(s.Assembly())(t)
		if call := regexp.MustCompile(`; thrower \(throws to (\w+)\)`).FindStringSubmatch(code); call == nil {
			t.Errorf("no call names its landing in:\n%s", code)
		} else {
			wantMatch(t, "the code", code, `(?m)^ +`+call[1]+` .*; \(an exception lands here\)$`)
		}
		columns := must(s.Page(""))(t).Columns
		for _, column := range []page.Column{columns[1], columns[len(columns)-1]} {
			if !slices.ContainsFunc(column.Blocks, func(b page.Block) bool { return b.Landing }) {
				t.Errorf("the page's column %s marks no landing", column.Name)
			}
		}
	})
}

func TestPageExplainsCalls(t *testing.T) {
	eachTarget(t, func(t *testing.T, _ string, choose func(string) *Subject) {
		for name, note := range map[string]string{"tail": `tail_call .* ; thrower\n`, "structs": `call .* ; \(may collect\)`} {
			wantMatch(t, name+"'s page", textOf(must(choose(name).Page(""))(t).Columns[1]), note)
		}
	})
}
