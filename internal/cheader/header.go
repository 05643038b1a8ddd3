package cheader

import (
	"bytes"
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/ingot-wasm/ingot/runtime/image"
	"github.com/ingot-wasm/ingot/wasm"
)

//go:embed header.h.tmpl
var headerText string

var headerTemplate = template.Must(template.New("header").Funcs(template.FuncMap{"quoted": quoted}).Parse(headerText))

// view is what the template is given.
type view struct {
	*Interface
	Codes          []image.Code
	ExplicitBounds bool
}

// Header returns the text of the header, which is C99 and C++11.
func (c *Interface) Header(explicitBounds bool) ([]byte, error) {
	var text bytes.Buffer
	err := headerTemplate.Execute(&text, view{c, image.Codes, explicitBounds})
	return text.Bytes(), err
}

// Member declares an import.
func (v view) Member(imp Import) string {
	return fmt.Sprintf("int (*%s)(%s *, void * /* user */%s)", imp.Field, v.Own("instance"), v.parameters(imp.Type))
}

// Prototype declares an export.
func (v view) Prototype(export Export) string {
	instance := v.Own("instance") + " *"
	switch export.Kind {
	case wasm.KindMemory:
		return fmt.Sprintf("uint8_t *%s(%s, size_t * /* size */)", export.Identifier, instance)
	case wasm.KindGlobal:
		global := &v.module.Globals[export.Index]
		pointer := "const *"
		if global.Mutable {
			pointer = "*"
		}
		return fmt.Sprintf("%s%s%s(%s)", v.cType(global.Type), pointer, export.Identifier, instance)
	}
	return fmt.Sprintf("int %s(%s%s)", export.Identifier, instance, v.parameters(v.module.FuncType(export.Index)))
}

// parameters leaves them unnamed, so that no macro of the host's can disturb them.
func (v view) parameters(t wasm.FuncType) string {
	var b strings.Builder
	for _, param := range t.Params {
		if param == wasm.V128 {
			b.WriteString(", const " + v.cType(param) + "*")
		} else {
			b.WriteString(", " + strings.TrimSpace(v.cType(param)))
		}
	}
	for _, result := range t.Results {
		b.WriteString(", " + v.cType(result) + "* /* result */")
	}
	return b.String()
}

func (v view) cType(t wasm.ValType) string { return strings.Replace(cTypes[t], "$", v.Prefix, 1) }
