// Package page writes one self-contained HTML page that shows a function's
// stages side by side.
package page

import (
	"bytes"
	_ "embed"
	"html/template"
)

// Page is all that the page shows. Its script receives it as JSON.
type Page struct {
	Function string   `json:"-"`
	Settings string   `json:"-"`
	Columns  []Column `json:"columns"`
}

// The kinds of column.
const (
	Source    = "source"
	IR        = "ir"
	Allocated = "allocated"
	Code      = "code"
)

// Column is the function at one stage.
type Column struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Blocks is nil after a pass that changed nothing.
	Blocks []Block `json:"blocks"`
}

// Block is a basic block, or without a name just some lines.
type Block struct {
	Name string `json:"name,omitempty"`
	// Label is set for a place in the code that is no block of the IR.
	Label bool `json:"label,omitempty"`
	// Landing is set for a block where a call continues if it throws.
	Landing   bool    `json:"landing,omitempty"`
	Frequency float32 `json:"frequency"`
	Heat      float32 `json:"heat"`
	Depth     int32   `json:"depth,omitempty"`
	Region    int     `json:"region,omitempty"`
	Lines     []Line  `json:"lines,omitempty"`
}

// The kinds of line that allocation adds.
const (
	Spill  = "spill"
	Reload = "reload" // also an instruction that reads a slot itself
	Copy   = "copy"
	Remake = "remake" // a constant, made again in place of a reload
)

// Line is an instruction or a move.
type Line struct {
	Text    string `json:"text"`
	Kind    string `json:"kind,omitempty"`
	Address string `json:"address,omitempty"`
	Places  string `json:"places,omitempty"`
	Note    string `json:"note,omitempty"`
	// Pos is the offset of the WebAssembly instruction that it came from, or 0.
	Pos uint32 `json:"pos,omitempty"`
}

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// HTML returns the page. Every string in it stays text, whatever it holds.
func (p *Page) HTML() ([]byte, error) {
	layout, err := template.New("page").Parse(markup)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, struct {
		Page   *Page
		Style  template.CSS
		Script template.JS
	}{p, template.CSS(style), template.JS(script)})
	return out.Bytes(), err
}
