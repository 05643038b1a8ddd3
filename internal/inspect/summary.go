// Package inspect describes a module, and shows how one of its functions is compiled.
package inspect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// Summary describes a module. docs/inspect.md documents it as JSON.
type Summary struct {
	File  string `json:"file"`
	Bytes int    `json:"bytes"`
	// Executable and Object say whether each kind of output can be built.
	Executable Verdict `json:"executable"`
	Object     Verdict `json:"object"`
	// Contents is nil if the module cannot be read so far.
	*Contents
}

// Verdict says whether something can be built, and if not, why.
type Verdict struct {
	Buildable bool   `json:"buildable"`
	Reason    string `json:"reason,omitempty"`
}

// Contents is what a module declares.
type Contents struct {
	Features    []string `json:"features"`
	Unsupported []string `json:"unsupported_features"`
	Imports     []Import `json:"imports"`
	Exports     []Export `json:"exports"`
	Memories    []Memory `json:"memories"`
	// Functions counts those with a body, and CodeBytes their instructions.
	Functions int        `json:"functions"`
	CodeBytes int        `json:"code_bytes"`
	DataBytes int        `json:"data_bytes"`
	Largest   []Function `json:"largest_functions"`
	Customs   []Section  `json:"custom_sections"`
}

// Import is something that the module needs.
type Import struct {
	Module string `json:"module"`
	Export
}

// Export is something that the module offers.
type Export struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Type string `json:"type"` // for people, such as "func (i32) -> ()"
}

// Memory gives a memory's limits in pages.
type Memory struct {
	Min         uint64  `json:"min_pages"`
	Max         *uint64 `json:"max_pages"`
	AddressBits int     `json:"address_bits"`
	Shared      bool    `json:"shared"`
}

// Function is a function with a body.
type Function struct {
	Index uint32 `json:"index"`
	Name  string `json:"name"`
	Bytes int    `json:"bytes"`
}

// Section is a custom section.
type Section struct {
	Name  string `json:"name"`
	Bytes int    `json:"bytes"`
}

// Summarise describes the module in data, with the top largest of its functions.
// A module that is refused is no error: the verdicts give the reason.
func Summarise(file string, data []byte, top int) (s *Summary, err error) {
	s = &Summary{File: file, Bytes: len(data)}
	err = compile.Guard("the summary", func() error {
		m, err := text.Load(file, data, wasm.Supported)
		if err == nil {
			s.Executable, s.Object = verdict(compile.CheckCommand(m)), verdict(compile.CheckObject(m))
			s.Contents = contents(m, top)
			return nil
		}
		s.Executable, s.Object = verdict(err), verdict(err)
		if m := declarations(data); m != nil {
			s.Contents = contents(m, top)
		}
		return nil
	})
	return s, err
}

func verdict(err error) Verdict {
	if err != nil {
		return Verdict{Reason: err.Error()}
	}
	return Verdict{Buildable: true}
}

// declarations returns a binary module whose only faults are in its functions'
// bodies, and otherwise nil.
func declarations(data []byte) *wasm.Module {
	m, err := wasm.Decode(data, wasm.Supported)
	if err != nil {
		return nil
	}
	hollow, body := *m, wasm.NewExpr(wasm.Instr{Op: wasm.OpUnreachable})
	hollow.Funcs = slices.Clone(m.Funcs)
	for i := range hollow.Funcs {
		if !hollow.Funcs[i].Imported {
			hollow.Funcs[i].Body = body
		}
	}
	if wasm.Validate(&hollow, wasm.Supported) != nil {
		return nil
	}
	hollow.Funcs = m.Funcs
	return &hollow
}

func contents(m *wasm.Module, top int) *Contents {
	// JSON should have an empty list, and not null.
	c := &Contents{Imports: []Import{}, Exports: []Export{}, Memories: []Memory{}, Customs: []Section{}, Largest: []Function{}}
	c.Features, c.Unsupported = features(m)
	for _, imp := range m.Imports {
		c.Imports = append(c.Imports, Import{imp.Module, Export{imp.Name, imp.Kind.String(), compile.Describe(m, imp.Kind, imp.Index)}})
	}
	for _, export := range m.Exports {
		c.Exports = append(c.Exports, Export{export.Name, export.Kind.String(), compile.Describe(m, export.Kind, export.Index)})
	}
	for _, memory := range m.Memories {
		limits := Memory{Min: memory.Limits.Min, AddressBits: 32, Shared: memory.Limits.Shared}
		if memory.Limits.Is64 {
			limits.AddressBits = 64
		}
		if memory.Limits.HasMax {
			limits.Max = &memory.Limits.Max
		}
		c.Memories = append(c.Memories, limits)
	}
	for _, data := range m.Datas {
		c.DataBytes += len(data.Bytes)
	}
	for _, custom := range m.Customs {
		c.Customs = append(c.Customs, Section{custom.Name, len(custom.Bytes)})
	}
	for i, name := range Names(m) {
		if f := &m.Funcs[i]; !f.Imported {
			c.Largest = append(c.Largest, Function{uint32(i), name, len(f.Body.Code)})
			c.Functions, c.CodeBytes = c.Functions+1, c.CodeBytes+len(f.Body.Code)
		}
	}
	slices.SortStableFunc(c.Largest, func(x, y Function) int { return cmp.Compare(y.Bytes, x.Bytes) })
	c.Largest = c.Largest[:min(top, len(c.Largest))]
	return c
}

// Names gives each function the name that a trap report would: its own, or else
// that of its first export, or else its index.
func Names(m *wasm.Module) []string {
	names := make([]string, len(m.Funcs))
	for _, export := range slices.Backward(m.Exports) {
		if export.Kind == wasm.KindFunc && export.Name != "" {
			names[export.Index] = export.Name
		}
	}
	for i := range names {
		names[i] = cmp.Or(m.Funcs[i].Name, names[i], fmt.Sprintf("func[%d]", i))
	}
	return names
}
