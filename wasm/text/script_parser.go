package text

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ingot-wasm/ingot/wasm"
)

// ParseScript reads a .wast file. A command that needs an extension which
// Ingot lacks becomes [Unsupported]; any other fault outside a module is an
// error for the whole script.
func ParseScript(name string, data []byte) (*Script, error) {
	if IsBinary(data) {
		return nil, inFile(name, malformed("this is a binary module, not a script"))
	}
	src, err := readSource(name, data)
	if err != nil {
		return nil, err
	}
	script := &Script{Name: name}
	err = catch(func() {
		p := scriptParser{newTokens(src, wasm.Supported)}
		if _, isField := fieldParsers[p.opener()]; isField {
			script.Commands = []Command{{Kind: Instantiate, Line: src.line(p.tok.pos), Module: &ScriptModule{text: src}}}
			return
		}
		for p.tok.kind != tokenEOF {
			script.Commands = append(script.Commands, p.supportedCommand())
		}
	})
	if err != nil {
		return nil, err
	}
	return script, nil
}

type scriptParser struct{ tokens }

// from returns the source from pos on, which spares counting the lines before it again.
func (p *scriptParser) from(pos int) *source {
	return &source{name: p.src.name, text: p.src.text, start: pos, startLine: p.src.line(pos), inScript: true}
}

func (p *scriptParser) supportedCommand() (c Command) {
	p.src = p.from(p.tok.pos)
	before := p.tokens
	if err := catch(func() { c = p.command() }); err != nil {
		if fault := new(wasm.Error); !errors.As(err, &fault) || fault.Feature == 0 || before.tok.kind != tokenOpen {
			panic(err)
		}
		p.tokens = before
		p.skipToClose(p.take().pos)
		c = Command{Kind: Unsupported, Err: err}
	}
	c.Line = p.src.startLine
	return c
}

var assertionsOnModules = map[string]CommandKind{
	"assert_malformed":        AssertMalformed,
	"assert_invalid":          AssertInvalid,
	"assert_malformed_custom": AssertMalformed,
	"assert_invalid_custom":   AssertInvalid,
	"assert_unlinkable":       AssertUnlinkable,
	"assert_uninstantiable":   AssertUninstantiable,
}

func (p *scriptParser) command() (c Command) {
	switch keyword := p.opener(); keyword {
	case "module":
		return p.module()
	case "invoke", "get":
		return Command{Kind: Perform, Action: p.action()}
	case "register":
		p.open(keyword)
		c = Command{Kind: Register, As: p.name(), ModuleID: p.optionalID().text}
	case "assert_return":
		p.open(keyword)
		c = Command{Kind: AssertReturn, Action: p.action(), Results: p.values(true)}
	case "assert_exception":
		p.open(keyword)
		c = Command{Kind: AssertException, Action: p.action()}
	case "assert_exhaustion":
		p.open(keyword)
		c = Command{Kind: AssertExhaustion, Action: p.action(), Message: p.string()}
	case "assert_trap":
		if p.open(keyword); p.opener() == "module" {
			c = Command{Kind: AssertUninstantiable, Module: p.assertedModule(), Message: p.string()}
		} else {
			c = Command{Kind: AssertTrap, Action: p.action(), Message: p.string()}
		}
	default:
		kind, ok := assertionsOnModules[keyword]
		if !ok {
			p.unexpected("a command such as (module ...) or (assert_return ...)")
		}
		p.open(keyword)
		c = Command{Kind: kind, Module: p.assertedModule(), Message: p.string()}
	}
	p.close()
	return c
}

func (p *scriptParser) module() Command {
	start := p.tok.pos
	p.open("module")
	c := Command{Kind: Instantiate}
	if p.acceptWord("definition") {
		c.Kind = Define
	} else if p.acceptWord("instance") {
		c = Command{Kind: InstantiateDefined, As: p.optionalID().text, ModuleID: p.optionalID().text}
		if c.ModuleID == "" {
			c.As, c.ModuleID = "", c.As
		}
		p.close()
		return c
	}
	c.Module = &ScriptModule{ID: p.optionalID().text}
	switch {
	case p.acceptWord("binary"):
		c.Module.binary = p.strings()
		p.close()
	case p.acceptWord("quote"):
		name := fmt.Sprintf("%s:%d: quoted text", p.src.name, p.src.line(start))
		c.Module.text = newSource(name, string(p.strings()))
		p.close()
	default:
		c.Module.text = p.from(start)
		c.Module.text.text = p.src.text[:p.skipToClose(start)]
	}
	return c
}

func (p *scriptParser) assertedModule() *ScriptModule {
	start := p.tok.pos
	m := p.module().Module
	if m == nil {
		p.errorf(start, "an assertion takes a module that is written out, not an instance of one")
	}
	return m
}

func (p *scriptParser) action() *Action {
	a := &Action{Get: p.acceptOpen("get")}
	if !a.Get {
		p.open("invoke")
	}
	a.ModuleID, a.Name = p.optionalID().text, p.name()
	if !a.Get {
		a.Args = p.values(false)
	}
	p.close()
	return a
}

func (p *scriptParser) values(allowPatterns bool) (values []Value) {
	for p.tok.kind == tokenOpen {
		if allowPatterns && p.acceptOpen("either") {
			values = append(values, p.either())
		} else {
			values = append(values, p.value(allowPatterns))
		}
		p.close()
	}
	return values
}

// either takes one or more patterns.
func (p *scriptParser) either() (v Value) {
	for more := true; more; more = p.tok.kind == tokenOpen {
		v.Either = append(v.Either, p.value(true))
		p.close()
	}
	return v
}

// value takes a constant but for its closing parenthesis.
func (p *scriptParser) value(allowPatterns bool) Value {
	switch op := opcodes[p.opener()]; op {
	case wasm.OpI32Const, wasm.OpI64Const, wasm.OpF32Const, wasm.OpF64Const, wasm.OpV128Const:
		p.open(op.String())
		return p.constant(op.Info().Type.Results[0], allowPatterns)
	}
	keyword := p.opener()
	heap, isHeap := abstractHeaps[strings.TrimPrefix(keyword, "ref.")]
	switch {
	case p.acceptOpen("ref.null"):
		if p.tok.isIndex() {
			p.take()
		}
		if p.tok.kind == tokenClose {
			return Value{Null: true}
		}
		return Value{Type: wasm.RefType(p.abstractHeap(), true), Null: true}
	case p.acceptOpen("ref.host"):
		return Value{Type: wasm.AnyRef, Lo: uint64(p.u32("a number"))}
	case p.acceptOpen("ref.extern"):
		if allowPatterns && p.tok.kind == tokenClose {
			return Value{Type: wasm.ExternRef, NonNull: true}
		}
		return Value{Type: wasm.ExternRef, Lo: uint64(p.u32("a number"))}
	case allowPatterns && isHeap && p.acceptOpen("ref."+heap.String()):
		return Value{Type: wasm.RefType(heap, true), NonNull: true}
	}
	p.unexpected("a constant such as (i32.const 0)")
	return Value{}
}
