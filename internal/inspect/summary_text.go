package inspect

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/ingot-wasm/ingot/internal/terminal"
)

// WriteText writes the summary for people.
func (s *Summary) WriteText(out io.Writer, style terminal.Style) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s: %d bytes\n", style.Bold(terminal.Printable(s.File)), s.Bytes)
	if s.Contents != nil {
		s.writeContents(w, style)
	}
	fmt.Fprintf(w, "\n%s\n", style.Bold("Can Ingot build it?"))
	if s.Executable.Reason != "" && s.Executable == s.Object {
		writeVerdict(w, style, "in any form", s.Executable)
	} else {
		writeVerdict(w, style, "as an executable", s.Executable)
		writeVerdict(w, style, "as an object file", s.Object)
	}
	return w.Flush()
}

func writeVerdict(w io.Writer, style terminal.Style, kind string, v Verdict) {
	if v.Buildable {
		fmt.Fprintf(w, "  %s: %s\n", kind, style.Good("yes"))
	} else {
		fmt.Fprintf(w, "  %s: %s\n    %s\n", kind, style.Bad("no"), strings.ReplaceAll(v.Reason, "\n", "\n    "))
	}
}

func (c *Contents) writeContents(w io.Writer, style terminal.Style) {
	fmt.Fprintf(w, "  features\t%s\n", cmp.Or(strings.Join(c.Features, ", "), "none that Ingot has beyond WebAssembly 1.0"))
	if len(c.Unsupported) > 0 {
		fmt.Fprintf(w, "  unsupported\t%s\n", strings.Join(c.Unsupported, ", "))
	}
	fmt.Fprintf(w, "  functions\t%d, with %d bytes of code\n  data\t%d bytes\n", c.Functions, c.CodeBytes, c.DataBytes)
	for _, memory := range c.Memories {
		fmt.Fprintf(w, "  memory pages\t%s\n", memory.describe())
	}
	heading := func(title string, count int) {
		if count > 0 {
			fmt.Fprintf(w, "\n%s\n", style.Bold(fmt.Sprintf("%s (%d)", title, count)))
		}
	}
	heading("Imports", len(c.Imports))
	for _, imp := range c.Imports {
		fmt.Fprintf(w, "  %s%s%s\n", cell(imp.Module), cell(imp.Name), imp.Type)
	}
	heading("Exports", len(c.Exports))
	for _, export := range c.Exports {
		fmt.Fprintf(w, "  %s%s\n", cell(export.Name), export.Type)
	}
	heading("Custom sections", len(c.Customs))
	for _, section := range c.Customs {
		fmt.Fprintf(w, "  %s%d bytes\n", cell(section.Name), section.Bytes)
	}
	heading("Largest functions", len(c.Largest))
	if len(c.Largest) > 0 {
		fmt.Fprintf(w, "  %7s %9s  name\n", "index", "bytes")
	}
	for _, f := range c.Largest {
		fmt.Fprintf(w, "  %7d %9d  %s\n", f.Index, f.Bytes, terminal.Printable(f.Name))
	}
}

func (m Memory) describe() string {
	text := fmt.Sprintf("%d at first, with no maximum", m.Min)
	if m.Max != nil {
		text = fmt.Sprintf("%d at first, %d at most", m.Min, *m.Max)
	}
	if m.AddressBits == 64 {
		text += ", 64-bit"
	}
	if m.Shared {
		text += ", shared"
	}
	return text
}

// cell ends a name so that the next column lines up, unless the name is so long
// that it would push every row's far to the right.
func cell(name string) string {
	const widest = 48
	if name = terminal.Printable(name); len(name) > widest {
		return name + "  "
	}
	return name + "\t"
}
