package ssa

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Drawing draws a function in Graphviz's DOT language.
type Drawing struct {
	Func  *Func
	Title string // any text
	// Remark, if set, returns words for a block's heading.
	Remark func(Block) string
	// Lines, if set, replaces the text of an instruction in the control-flow graph.
	Lines func(Value) []string
}

// ControlFlow draws the blocks with their instructions. The more often a block
// runs the warmer its colour. Edges that close loops are dashed, and those that
// an exception takes are dotted and red.
func (d Drawing) ControlFlow() string {
	f, out := d.Func, d.begin()
	freq, loops := f.Frequencies(), f.Loops()
	heat := f.Heat()
	for _, b := range f.Order() {
		lines := []string{d.heading(b)}
		for v := range f.Values(b) {
			if d.Lines != nil {
				lines = append(lines, d.Lines(v)...)
			} else {
				lines = append(lines, f.Format(v))
			}
		}
		fmt.Fprintf(out, "  b%d [fillcolor=\"0.08 %.2f 1\" label=%s]\n", b, 0.5*heat(b), dotLabel(lines...))
		succs := f.blocks[b].Succs
		for i, succ := range succs {
			fmt.Fprintf(out, "  b%d -> b%d [", b, succ.Block)
			if f.Terminator(b).Op == OpCatch && i == 1 {
				out.WriteString("label=throws color=red fontcolor=red arrowhead=empty style=dotted]\n")
				continue
			}
			if len(succs) > 1 {
				fmt.Fprintf(out, "label=\"%.2g\" ", freq.Probability(b, i))
			}
			style := "solid"
			if loops.Position(succ.Block) <= loops.Position(b) {
				style = "dashed"
			}
			fmt.Fprintf(out, "style=%s]\n", style)
		}
	}
	return out.String() + "}\n"
}

// ValueGraph draws an arrow from each value to its users, grouped by block.
// Instructions with effects are shaded, and a phi's operands are dashed.
// Constants appear only in the text of their users.
func (d Drawing) ValueGraph() string {
	f, out := d.Func, d.begin()
	for _, b := range f.Order() {
		fmt.Fprintf(out, "  subgraph cluster_b%d {\n    color=gray label=%s\n", b, dotLabel(d.heading(b)))
		for v := range f.Values(b) {
			fill := "white"
			if f.Effects(f.At(v)) != 0 {
				fill = "gray90"
			}
			fmt.Fprintf(out, "    v%d [fillcolor=%s label=%s]\n", v, fill, dotLabel(f.Format(v)))
		}
		out.WriteString("  }\n")
	}
	// An edge within a subgraph would pull both of its ends into it.
	for _, b := range f.Order() {
		for v := range f.Values(b) {
			in, style := f.At(v), ""
			if in.Op == OpPhi {
				style = " [style=dashed]"
			}
			for _, arg := range in.Args {
				if !f.At(arg).IsConst() {
					fmt.Fprintf(out, "  v%d -> v%d%s\n", arg, v, style)
				}
			}
		}
	}
	return out.String() + "}\n"
}

func (d Drawing) begin() *strings.Builder {
	out := new(strings.Builder)
	fmt.Fprintf(out, "digraph {\n  fontname=monospace labelloc=t labeljust=l label=%s\n", dotLabel(d.Title))
	out.WriteString("  node [shape=box style=filled fontname=monospace fontsize=10]\n  edge [fontname=monospace fontsize=9]\n")
	return out
}

func (d Drawing) heading(b Block) string {
	heading := fmt.Sprintf("b%d: frequency %.3g", b, d.Func.Frequencies().Block(b))
	if d.Remark != nil {
		if remark := d.Remark(b); remark != "" {
			heading += ", " + remark
		}
	}
	return heading
}

// Heat returns a block's frequency on a logarithmic scale, from 0 for one that
// never runs to 1 for the function's hottest.
func (f *Func) Heat() func(Block) float64 {
	freq := f.Frequencies()
	var hottest float32 = 1
	for _, b := range f.Order() {
		hottest = max(hottest, freq.Block(b))
	}
	return func(b Block) float64 { return math.Log1p(float64(freq.Block(b))) / math.Log1p(float64(hottest)) }
}

// Graphviz gives meaning to backslashes and to character entities in a label.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// dotLabel makes lines of any text into a left-justified label. Each is a string
// of its own and of modest length, since Graphviz 2 refuses one over 16 KiB.
func dotLabel(lines ...string) string {
	const longest = 160
	quoted := make([]string, len(lines))
	for i, line := range lines {
		if !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return !strconv.IsPrint(r) }) {
			line = strconv.Quote(line)
		}
		if utf8.RuneCountInString(line) > longest {
			line = fmt.Sprintf("%.*s...", longest, line)
		}
		quoted[i] = `"` + dotEscaper.Replace(line) + `\l"`
	}
	return strings.Join(quoted, "\n    + ")
}
