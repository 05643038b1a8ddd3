package inspect

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/ssa"
)

// drawn is what Graphviz made of a graph.
type drawn struct {
	Title   []struct{ Text string } `json:"_ldraw_"`
	Objects []struct{ Name, Label string }
	Edges   []struct {
		Tail, Head   int
		Style, Label string
	}
}

func draw(t *testing.T, dot string) (graph drawn, edges []string) {
	t.Helper()
	if err := json.Unmarshal([]byte(filter(t, dot, "dot", "-Tjson")), &graph); err != nil {
		t.Fatal(err)
	}
	for _, e := range graph.Edges {
		edges = append(edges, strings.TrimSpace(fmt.Sprint(graph.Objects[e.Tail].Name, ">", graph.Objects[e.Head].Name, " ", e.Style, " ", e.Label)))
	}
	slices.Sort(edges)
	return graph, edges
}

func TestGraphsHaveTheFunctionsEdges(t *testing.T) {
	f := must(ssa.Parse(`func count(i32) -> (i32) {
b1:
  v1 i32 = param
  jump -> b2
b2:
  v2 i32 = phi b1:v1, b2:v3
  v3 i32 = add v2, -1:i32
  branch v3 -> b2@0.75, b3
b3:
  return v2
}`, ssa.GenericOps))(t)
	d := ssa.Drawing{Func: f, Title: "count"}
	if _, got := draw(t, d.ControlFlow()); !slices.Equal(got, []string{"b1>b2 solid", "b2>b2 dashed 0.75", "b2>b3 solid 0.25"}) {
		t.Errorf("the control flow is %q", got)
	}
	graph, _ := draw(t, d.ValueGraph())
	var got []string
	for _, e := range graph.Edges {
		op := func(node int) string {
			words := strings.Fields(strings.TrimSuffix(graph.Objects[node].Label, `\l`))
			return words[slices.Index(words, "=")+1]
		}
		got = append(got, op(e.Tail)+">"+op(e.Head)+" "+e.Style)
	}
	slices.Sort(got)
	if !slices.Equal(got, []string{"add>branch ", "add>phi dashed", "param>phi dashed", "phi>add ", "phi>return "}) {
		t.Errorf("the values' edges are %q", got)
	}
}

func TestGraphsKeepNamesAsText(t *testing.T) {
	subject := choose(t, crowded(1), "crowded")
	for _, dot := range []string{must(subject.ControlFlow("allocate"))(t), must(subject.ValueGraph("allocate"))(t)} {
		graph, _ := draw(t, dot)
		if got, want := graph.Title[len(graph.Title)-1].Text, strconv.Quote("after allocate: "+awkwardName); got != want {
			t.Errorf("the title is %s, want %s", got, want)
		}
	}
}

func TestGraphOfALongBlock(t *testing.T) {
	source := `(module (memory (export "memory") 1) (func (export "_start") ` + strings.Repeat("(i32.store (i32.load (i32.const 8)) (i32.const 1))", 400) + "))"
	graph, _ := draw(t, must(choose(t, source, "_start").ControlFlow("input"))(t))
	if got := strings.Count(graph.Objects[0].Label, "store"); got != 400 {
		t.Errorf("the block has %d stores, want 400", got)
	}
}
