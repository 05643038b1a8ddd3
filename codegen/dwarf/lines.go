package dwarf

import (
	"path"

	"github.com/ingot-wasm/ingot/debuginfo"
	"github.com/ingot-wasm/ingot/debuginfo/source"
)

// Instructions of a line program, and the parameters of those that add a row.
const (
	lineExtended    = 0
	lineAdvancePC   = 2
	lineAdvanceLine = 3
	lineSetFile     = 4

	lineEndSequence = 1 // extended
	lineSetAddress  = 2 // extended

	firstRowOpcode = 13
	leastLineStep  = -5
	lineSteps      = 14
	maxAddressStep = (256-firstRowOpcode)/lineSteps - 1
)

// operandCounts is for the instructions from 1 up to firstRowOpcode.
var operandCounts = []byte{0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1}

// fileTable numbers the files of a unit.
type fileTable struct {
	paths   []string
	numbers map[*source.File]uint32
}

// newFileTable lists the unit's own file twice. It must be number 0, which tools
// that began with older versions of DWARF take to mean no file.
func newFileTable(own *source.File) fileTable {
	name := debuginfo.Printable(own.Path)
	return fileTable{paths: []string{name, name}, numbers: map[*source.File]uint32{own: 1}}
}

// encode gives line 0 to a place that has no source.
func (t *fileTable) encode(at source.Location) (file, line uint32) {
	if at.File == nil {
		return 1, 0
	}
	if t.numbers[at.File] == 0 {
		t.numbers[at.File], t.paths = uint32(len(t.paths)), append(t.paths, debuginfo.Printable(at.File.Path))
	}
	return t.numbers[at.File], at.Line
}

func (w *unitWriter) writeLines() {
	for _, row := range w.fn.Rows {
		w.files.encode(row.Location)
	}
	out := &w.parts[lineSection]
	start := out.beginLength()
	w.writeLineHeader(out)

	out.u8(lineExtended, 1+addressSize, lineSetAddress)
	out.address(w.code.Name)
	size, offset, file, line := uint32(len(w.code.Bytes)), uint32(0), uint32(1), uint32(1)
	for _, row := range w.fn.Rows {
		if row.Offset >= size {
			break
		}
		nextFile, nextLine := w.files.encode(row.Location)
		if nextFile != file {
			out.u8(lineSetFile)
			out.uleb(nextFile)
		}
		out.addRow(row.Offset-offset, int64(nextLine)-int64(line))
		offset, file, line = row.Offset, nextFile, nextLine
	}
	out.u8(lineAdvancePC)
	out.uleb(size - offset)
	out.u8(lineExtended, 1, lineEndSequence)
	out.endLength(start)
}

func (w *writer) addRow(addressStep uint32, lineStep int64) {
	if addressStep > maxAddressStep {
		w.u8(lineAdvancePC)
		w.uleb(addressStep)
		addressStep = 0
	}
	if lineStep < leastLineStep || lineStep >= leastLineStep+lineSteps {
		w.u8(lineAdvanceLine)
		w.sleb(lineStep)
		lineStep = 0
	}
	w.u8(byte(firstRowOpcode + lineStep - leastLineStep + lineSteps*int64(addressStep)))
}

func (w *unitWriter) writeLineHeader(out *writer) {
	const (
		codeUnit, opsPerInstruction, rowsAreStatements = 1, 1, 1
		pathField, directoryField                      = 1, 2
	)
	out.u16(version)
	out.u8(addressSize, 0) // and no segments
	start := out.beginLength()
	out.u8(codeUnit, opsPerInstruction, rowsAreStatements, leastLineStep&0xff, lineSteps, firstRowOpcode)
	out.u8(operandCounts...)

	// One directory is required, although the paths are whole.
	directory := "."
	if own := w.files.paths[0]; path.IsAbs(own) {
		directory = path.Dir(own)
	}
	out.u8(1, pathField, formPath, 1)
	out.text(pathSection, directory)

	out.u8(2, pathField, formPath, directoryField, formUnsigned)
	out.uleb(uint32(len(w.files.paths)))
	for _, name := range w.files.paths {
		out.text(pathSection, name)
		out.uleb(0)
	}
	out.endLength(start)
}
