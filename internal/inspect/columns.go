package inspect

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/disasm"
	"github.com/ingot-wasm/ingot/internal/inspect/page"
	"github.com/ingot-wasm/ingot/internal/terminal"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// Page returns the function at every stage, from WebAssembly to machine code.
// Settings says, for people, how it was compiled.
func (s *Subject) Page(settings string) (*page.Page, error) {
	p := &page.Page{Function: terminal.Printable(s.function.Label), Settings: settings}
	if index, ok := s.function.Index(); ok {
		p.Columns = append(p.Columns, s.sourceColumn(index))
	}
	var latest []page.Block
	code, err := s.inspector.Compile(s.function, func(stage compile.Stage) {
		column := page.Column{Name: stage.Pass, Kind: page.IR}
		if stage.Allocation != nil {
			column.Kind = page.Allocated
		}
		if blocks := s.irBlocks(stage); !reflect.DeepEqual(blocks, latest) {
			column.Blocks, latest = blocks, blocks
		}
		p.Columns = append(p.Columns, column)
	})
	if err != nil {
		return nil, err
	}
	p.Columns = append(p.Columns, s.codeColumn(code, latest))
	return p, nil
}

func (s *Subject) sourceColumn(index uint32) page.Column {
	var lines []page.Line
	for offset, line := range text.Listing(s.module, index) {
		lines = append(lines, page.Line{Text: line, Pos: offset, Address: fmt.Sprintf("%x", offset)})
	}
	return page.Column{Name: "wasm", Kind: page.Source, Blocks: []page.Block{{Lines: lines}}}
}

func (s *Subject) irBlocks(stage compile.Stage) (blocks []page.Block) {
	f := stage.Func
	heat := f.Heat()
	for _, b := range f.Order() {
		block := page.Block{Name: fmt.Sprintf("b%d", b), Frequency: f.Frequencies().Block(b), Heat: float32(heat(b)), Depth: f.Loops().Depth(b)}
		block.Landing = isLanding(f, b)
		if stage.Allocation != nil {
			block.Region = stage.Allocator.Region(b)
		}
		for v := range f.Values(b) {
			block.Lines = append(block.Lines, s.irLines(stage, v)...)
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// irLines shows an instruction, after the moves that allocation put before it.
func (s *Subject) irLines(stage compile.Stage, v ssa.Value) (lines []page.Line) {
	f, alloc, in := stage.Func, stage.Allocation, stage.Func.At(v)
	line := page.Line{Text: f.Format(v), Note: s.note(f, in), Pos: stage.Source(in.Pos)}
	if alloc == nil || in.Op == ssa.OpPhi {
		return []page.Line{line}
	}
	machine := stage.Allocator.Machine
	for _, move := range alloc.Before(v) {
		lines = append(lines, page.Line{Text: spellConstants(f, move.Format(machine)), Kind: kindOf(move)})
	}
	operands := alloc.Operands(f, v)
	if len(operands) > 0 || alloc.Result(v) != regalloc.NoLoc {
		line.Places = spellConstants(f, alloc.FormatPlaces(f, machine, v))
	}
	if slices.ContainsFunc(operands, isSlot) {
		line.Kind = page.Reload
	}
	return append(lines, line)
}

// note says what the text of a call or a catch leaves unclear.
func (s *Subject) note(f *ssa.Func, in *ssa.Inst) string {
	switch in.Op {
	case ssa.OpCatch:
		return "to the second if the call threw"
	case ssa.OpCall, ssa.OpTailCall:
		callee, _ := f.Symbol(in.Args[0])
		if in.Mode == ssa.Safepoint {
			return strings.TrimSpace(s.explain(callee) + " (may collect)")
		}
		return s.explain(callee)
	}
	return ""
}

// isLanding reports whether b is where some call continues if it throws.
func isLanding(f *ssa.Func, b ssa.Block) bool {
	return slices.ContainsFunc(f.Block(b).Preds, func(pred ssa.Edge) bool {
		return f.Terminator(pred.Block).Op == ssa.OpCatch && f.Block(pred.Block).Succs[1].Block == b
	})
}

var computedPlace = regexp.MustCompile(`=v\d+`)

// spellConstants replaces the numbers of constants, which appear nowhere else,
// with their values.
func spellConstants(f *ssa.Func, places string) string {
	return computedPlace.ReplaceAllStringFunc(places, func(place string) string {
		number, _ := strconv.Atoi(place[len("=v"):])
		if v := ssa.Value(number); f.At(v).IsConst() {
			constant, _, _ := strings.Cut(f.Format(v), " ")
			constant, _, _ = strings.Cut(constant, ":")
			return "=" + constant
		}
		return place
	})
}

func isSlot(l regalloc.Loc) bool { return l.Kind() == regalloc.InSlot }

func kindOf(move regalloc.Move) string {
	switch {
	case isSlot(move.To):
		return page.Spill
	case isSlot(move.From):
		return page.Reload
	case move.From.Kind() == regalloc.Computed:
		return page.Remake
	}
	return page.Copy
}

// codeColumn takes what it says of each block from the allocated IR.
func (s *Subject) codeColumn(code *compile.Emitted, allocated []page.Block) page.Column {
	known := make(map[string]page.Block, len(allocated))
	for _, block := range allocated {
		block.Lines = nil
		known["."+block.Name] = block
	}
	origins := make(map[uint32]uint32, len(code.Origins))
	for _, origin := range code.Origins {
		origins[origin.Offset] = code.Source(origin.Pos)
	}
	blocks, annotate := []page.Block{{}}, s.annotator(code)
	for _, line := range disassemble(code) {
		for _, b := range line.Blocks {
			blocks = append(blocks, known[disasm.BlockLabel(b)])
		}
		if line.Label != "" {
			blocks = append(blocks, page.Block{Name: line.Label[1:], Label: true})
		}
		shown := page.Line{Text: line.Text, Address: fmt.Sprintf("%x", line.Offset), Note: annotate(line), Pos: origins[line.Offset]}
		last := &blocks[len(blocks)-1]
		last.Lines = append(last.Lines, shown)
	}
	return page.Column{Name: "code", Kind: page.Code, Blocks: blocks}
}
