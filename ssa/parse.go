package ssa

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A token is a string, a comment, a bracket, or a run of anything else. Commas
// separate as spaces do.
var tokenPattern = regexp.MustCompile(`(?:\w+:)?@?"(?:[^"\\]|\\.)*"|;.*|[(){}]|[^\s,(){};]+`)

type parser struct {
	f       *Func
	values  map[string]Value
	blocks  map[string]Block
	current Block
	phiFrom map[Value][]Block
}

// Parse reads a function in the form that String writes, with the given ops.
// Values and blocks may have any names, and a semicolon starts a comment.
func Parse(text string, ops OpTable) (*Func, error) {
	p := &parser{f: new(Func), values: map[string]Value{}, blocks: map[string]Block{}, phiFrom: map[Value][]Block{}}
	p.f.Reset("")
	p.f.Ops = ops
	var lines [][]string
	for line := range strings.Lines(text) {
		tokens := slices.DeleteFunc(tokenPattern.FindAllString(line, -1), func(t string) bool { return t[0] == ';' })
		lines = append(lines, tokens)
		p.declare(tokens)
	}
	for i, tokens := range lines {
		if err := p.line(tokens); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	for _, b := range p.f.blocks[Entry:p.f.numBlocks] {
		for _, phi := range b.Phis {
			if err := p.orderPhi(phi, b.Preds); err != nil {
				return nil, err
			}
		}
	}
	return p.f, nil
}

func isLabel(tokens []string) bool { return len(tokens) == 1 && strings.HasSuffix(tokens[0], ":") }

func isDefinition(tokens []string) bool { return len(tokens) > 3 && tokens[2] == "=" }

// declare numbers what a line defines, so that earlier lines can refer to it.
func (p *parser) declare(tokens []string) {
	switch {
	case isLabel(tokens) && len(p.blocks) == 0:
		p.blocks[strings.TrimSuffix(tokens[0], ":")] = Entry
	case isLabel(tokens):
		p.blocks[strings.TrimSuffix(tokens[0], ":")] = p.f.NewBlock()
	case isDefinition(tokens):
		p.values[tokens[0]] = p.f.New(OpInvalid, Void)
	}
}

func (p *parser) line(tokens []string) error {
	switch {
	case len(tokens) == 0 || tokens[0] == "}":
		return nil
	case tokens[0] == "func" && len(tokens) > 1:
		return p.header(tokens[1:])
	case isLabel(tokens):
		p.current = p.blocks[strings.TrimSuffix(tokens[0], ":")]
		return nil
	case p.current == 0:
		return fmt.Errorf("found %q, want a block label", tokens[0])
	case !isDefinition(tokens):
		return p.inst(p.f.New(OpInvalid, Void), tokens)
	}
	v := p.values[tokens[0]]
	if p.f.At(v).Op != OpInvalid {
		return fmt.Errorf("%s is defined twice", tokens[0])
	}
	t, err := parseType(tokens[1])
	p.f.At(v).Type = t
	return errors.Join(err, p.inst(v, tokens[3:]))
}

func (p *parser) header(tokens []string) (err error) {
	if p.f.Name = tokens[0]; tokens[0][0] == '"' {
		p.f.Name, err = strconv.Unquote(tokens[0])
	}
	list := &p.f.Params
	for _, token := range tokens[1:] {
		if err != nil {
			break
		}
		if size, ok := strings.CutPrefix(token, "locals="); ok {
			p.f.Locals, err = strconv.ParseInt(size, 0, 64)
		} else if token == "->" {
			list = &p.f.Results
		} else if !strings.Contains("(){", token) {
			var t Type
			t, err = parseType(token)
			*list = append(*list, t)
		}
	}
	return err
}

func parseType(name string) (Type, error) {
	if i := slices.Index(typeNames[:], name); i > 0 {
		return Type(i), nil
	}
	return I32, fmt.Errorf("found %q, want a type", name)
}

func (p *parser) inst(v Value, tokens []string) error {
	f, in := p.f, p.f.At(v)
	op := slices.IndexFunc(f.Ops, func(info OpInfo) bool { return info.Name == tokens[0] })
	if op <= int(OpAddr) {
		return fmt.Errorf("found %q, want an op", tokens[0])
	}
	if in.Op = Op(op); in.Op == OpPhi {
		in.Block = p.current
		f.blocks[p.current].Phis = append(f.blocks[p.current].Phis, v)
	} else {
		f.Append(p.current, v)
	}
	for i, token := range tokens[1:] {
		if token == "->" {
			return p.successors(tokens[i+2:])
		}
		if err := p.word(v, token); err != nil {
			return err
		}
	}
	return nil
}

// word reads an operand or a field.
func (p *parser) word(v Value, token string) error {
	in := p.f.At(v)
	if i := slices.Index(condNames[:], token); i > 0 {
		in.Cond = Cond(i)
		return nil
	}
	if i := slices.Index(accessNames[:], token); i > 0 {
		in.Access = Access(i)
		return nil
	}
	if name, text, ok := strings.Cut(token, "="); ok && !strings.Contains(name, `"`) {
		return p.field(in, name, text)
	}
	if in.Op == OpPhi {
		var from string
		from, token, _ = strings.Cut(token, ":")
		p.phiFrom[v] = append(p.phiFrom[v], p.blocks[from])
	}
	arg, err := p.operand(token)
	p.f.AppendArg(v, arg)
	return err
}

func (p *parser) field(in *Inst, name, text string) error {
	var numbers []int32
	var types []Type
	for item := range strings.SplitSeq(text, "/") {
		if name == "results" {
			t, err := parseType(item)
			if err != nil {
				return err
			}
			types = append(types, t)
			p.f.SetCallResults(in, types)
			continue
		}
		n, err := strconv.ParseInt(item, 0, 64)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		switch name {
		case "table":
			numbers = append(numbers, int32(n))
		case "aux":
			in.Aux = n
		case "size":
			in.Size = uint8(n)
		case "lane":
			in.Lane = uint8(n)
		case "mode":
			in.Mode = uint8(n)
		case "heap":
			in.Heap = Heap(n)
		default:
			return fmt.Errorf("found %q, want a field name", name)
		}
	}
	if numbers != nil {
		in.Aux = p.f.NewSwitchTable(numbers)
	}
	return nil
}

func (p *parser) operand(token string) (Value, error) {
	if v, ok := p.values[token]; ok {
		return v, nil
	}
	if quoted, ok := strings.CutPrefix(token, "@"); ok {
		name, err := strconv.Unquote(quoted)
		return p.f.Addr(name), err
	}
	digits, typeName, _ := strings.Cut(token, ":")
	t, err := parseType(typeName)
	if err != nil {
		return 0, fmt.Errorf("found %q, want a value or a constant", token)
	}
	if t != V128 {
		bits, err := strconv.ParseInt(digits, 0, 64)
		return p.f.Const(t, bits), err
	}
	bytes, err := hex.DecodeString(digits)
	if err != nil || len(bytes) != 16 {
		return 0, fmt.Errorf("found %q, want 32 hexadecimal digits", digits)
	}
	return p.f.VectorConst([16]byte(bytes)), nil
}

func (p *parser) successors(tokens []string) error {
	for i, token := range tokens {
		name, hint, hinted := strings.Cut(token, "@")
		if p.blocks[name] == 0 {
			return fmt.Errorf("found %q, want a block", name)
		}
		p.f.AddEdge(p.current, p.blocks[name])
		if hinted {
			probability, err := strconv.ParseFloat(hint, 32)
			if err != nil {
				return err
			}
			p.f.SetHint(p.current, i, float32(probability))
		}
	}
	return nil
}

// orderPhi puts a phi's operands in the order of its block's predecessors.
func (p *parser) orderPhi(phi Value, preds []Edge) error {
	in, from := p.f.At(phi), p.phiFrom[phi]
	written := slices.Clone(in.Args)
	if len(written) != len(preds) {
		return fmt.Errorf("a phi has %d operands, want %d", len(written), len(preds))
	}
	for i, pred := range preds {
		at := slices.Index(from, pred.Block)
		if at < 0 {
			return fmt.Errorf("a phi has no operand for predecessor %d", i+1)
		}
		in.Args[i], from[at] = written[at], 0
	}
	return nil
}
