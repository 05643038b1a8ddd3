package ssa

import (
	"fmt"
	"strconv"
	"strings"
)

// String returns the function as text that Parse accepts:
//
//	func name(i32, i32) -> (i32) {
//	b1:
//	  v1 i32 = param
//	  v2 i32 = param aux=1
//	  v3 i32 = load 4096:i64, v1 aux=8 size=4 heap=2 guarded
//	  v4 i32 = cmp v3, 7:i32 lt_s
//	  branch v4 -> b2@0.9, b3
//	b2:
//	  jump -> b3
//	b3:
//	  v5 i32 = phi b1:v2, b2:v3
//	  v6 i32 = call @"callee", v5 heap=1
//	  return v6
//	}
//
// Constants are their bits and type. Fields that are zero are left out.
func (f *Func) String() string { return (&printer{f: f}).function() }

// Canonical is String with values and blocks numbered in order of appearance,
// so that the text does not depend on how the function came about.
func (f *Func) Canonical() string {
	p := &printer{f: f, values: make([]int, f.NumValues()), blocks: make([]int, f.NumBlocks())}
	count := 0
	for i, b := range f.Order() {
		p.blocks[b] = i + 1
		for _, list := range [...][]Value{f.blocks[b].Phis, f.blocks[b].Insts} {
			for _, v := range list {
				if f.At(v).Type != Void {
					count++
					p.values[v] = count
				}
			}
		}
	}
	return p.function()
}

// Format returns one instruction as String shows it.
func (f *Func) Format(v Value) string { return (&printer{f: f}).inst(v) }

type printer struct {
	f              *Func
	values, blocks []int // new numbers, if any
}

func (p *printer) function() string {
	f := p.f
	var out strings.Builder
	name := f.Name
	if !isPlainName(name) {
		name = strconv.Quote(name)
	}
	fmt.Fprintf(&out, "func %s(%s)", name, joinTypes(f.Params, ", "))
	if len(f.Results) > 0 {
		fmt.Fprintf(&out, " -> (%s)", joinTypes(f.Results, ", "))
	}
	if f.Locals != 0 {
		fmt.Fprintf(&out, " locals=%d", f.Locals)
	}
	out.WriteString(" {\n")
	for _, b := range f.Order() {
		fmt.Fprintf(&out, "%s:\n", p.block(b))
		for _, list := range [...][]Value{f.blocks[b].Phis, f.blocks[b].Insts} {
			for _, v := range list {
				fmt.Fprintf(&out, "  %s\n", p.inst(v))
			}
		}
	}
	out.WriteString("}\n")
	return out.String()
}

func isPlainName(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.") == ""
}

func joinTypes(types []Type, separator string) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return strings.Join(names, separator)
}

func (p *printer) block(b Block) string {
	if p.blocks != nil {
		return fmt.Sprintf("b%d", p.blocks[b])
	}
	return fmt.Sprintf("b%d", b)
}

func (p *printer) value(v Value) string {
	if name, ok := p.f.Symbol(v); ok {
		return "@" + strconv.Quote(name)
	}
	if bytes, ok := p.f.VectorBytes(v); ok {
		return fmt.Sprintf("%x:v128", bytes)
	}
	if bits, ok := p.f.ConstBits(v); ok {
		return fmt.Sprintf("%d:%s", bits, p.f.At(v).Type)
	}
	if p.values != nil {
		return fmt.Sprintf("v%d", p.values[v])
	}
	return fmt.Sprintf("v%d", v)
}

func (p *printer) inst(v Value) string {
	f, in := p.f, p.f.At(v)
	var words []string
	if in.Type != Void {
		words = append(words, p.value(v), in.Type.String(), "=")
	}
	words = append(words, f.Info(in.Op).Name)
	var list []string
	for i, arg := range in.Args {
		text := p.value(arg)
		if preds := f.blocks[in.Block].Preds; in.Op == OpPhi && i < len(preds) {
			text = p.block(preds[i].Block) + ":" + text
		}
		list = append(list, text)
	}
	if len(list) > 0 {
		words = append(words, strings.Join(list, ", "))
	}
	words = p.appendFields(words, in)
	if succs := f.blocks[in.Block].Succs; f.Effects(in)&Terminates != 0 && len(succs) > 0 {
		list = list[:0]
		for _, succ := range succs {
			text := p.block(succ.Block)
			if succ.Hint != 0 {
				text += fmt.Sprintf("@%g", succ.Hint)
			}
			list = append(list, text)
		}
		words = append(words, "->", strings.Join(list, ", "))
	}
	return strings.Join(words, " ")
}

func (p *printer) appendFields(words []string, in *Inst) []string {
	number := func(name string, n int64) {
		if n != 0 {
			words = append(words, fmt.Sprintf("%s=%d", name, n))
		}
	}
	if in.Cond != NoCond {
		words = append(words, in.Cond.String())
	}
	switch {
	case in.Op == OpSwitch:
		entries := strings.Trim(fmt.Sprint(p.f.SwitchTable(in)), "[]")
		words = append(words, "table="+strings.ReplaceAll(entries, " ", "/"))
	case in.Op == OpCall && in.Aux != 0:
		words = append(words, "results="+joinTypes(p.f.CallResults(in), "/"))
	default:
		number("aux", in.Aux)
	}
	number("size", int64(in.Size))
	number("lane", int64(in.Lane))
	number("mode", int64(in.Mode))
	number("heap", int64(in.Heap))
	if in.Access != NoAccess {
		words = append(words, in.Access.String())
	}
	return words
}
