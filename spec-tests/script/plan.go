package script

import (
	_ "embed"
	"errors"
	"fmt"

	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

//go:embed spectest.wat
var spectestText []byte

// step is a command, with the module that it concerns.
type step struct {
	*text.Command
	subject *member // nil if err is set
	err     error
}

// member is a module of a script, and the one instance that it may have.
type member struct {
	line      int
	module    *wasm.Module
	providers map[string]*member // of its imports, by registered name
	linked    bool               // it imports, or is imported from
	world     *world             // nil if it is never instantiated
	instance  *machine.Instance
	err       error // why it cannot be used
}

// planner resolves names, which decides what must share a process before
// anything is compiled.
type planner struct {
	opts       *Options
	defined    map[string]*member // the latest module is named ""
	named      map[string]*member // instances, likewise
	registered map[string]*member
}

func plan(opts *Options, script *text.Script) []*step {
	host := new(member)
	host.module, host.err = text.Load("spectest.wat", spectestText, wasm.Supported)
	p := planner{opts: opts, defined: map[string]*member{}, named: map[string]*member{}, registered: map[string]*member{"spectest": host}}
	steps := make([]*step, len(script.Commands))
	for i := range steps {
		steps[i] = p.resolve(&script.Commands[i])
	}

	shared := &world{opts: opts}
	if host.linked {
		shared.add(host)
		shared.history = []*step{{Command: &text.Command{Kind: text.Instantiate}, subject: host}}
	}
	for _, s := range steps {
		m := s.subject
		switch {
		case m == nil || m.err != nil:
			continue
		case instantiates(s.Kind) && m.linked:
			shared.add(m)
		case instantiates(s.Kind):
			(&world{opts: opts, closed: !opts.General}).add(m)
		}
		if m.world != nil {
			m.world.last = s
		}
	}
	return steps
}

func instantiates(kind text.CommandKind) bool {
	return kind == text.Instantiate || kind == text.InstantiateDefined ||
		kind == text.AssertUnlinkable || kind == text.AssertUninstantiable
}

func (p *planner) resolve(c *text.Command) *step {
	s := &step{Command: c}
	switch {
	case c.Kind == text.Unsupported:
		s.err = lacking{c.Err}
	case c.Kind == text.Register:
		s.subject, s.err = find(p.named, "instance", c.ModuleID)
		p.registered[c.As] = s.subject
	case c.Kind == text.InstantiateDefined:
		s.subject = p.instanceOf(c)
		p.named[""], p.named[c.As] = s.subject, s.subject
	case c.Action != nil:
		s.subject, s.err = find(p.named, "instance", c.Action.ModuleID)
	default:
		s.subject = p.load(c)
	}
	if c.Kind == text.Instantiate {
		p.named[""], p.named[c.Module.ID] = s.subject, s.subject
	}
	if c.Kind == text.Instantiate || c.Kind == text.Define {
		p.defined[""], p.defined[c.Module.ID] = s.subject, s.subject
	}
	if instantiates(c.Kind) && s.subject.err == nil {
		p.link(s.subject)
	}
	return s
}

func find(members map[string]*member, what, id string) (*member, error) {
	switch m := members[id]; {
	case m != nil:
		return m, nil
	case id == "":
		return nil, fmt.Errorf("no %s comes before this command", what)
	}
	return nil, fmt.Errorf("no %s is named %q", what, "$"+id)
}

func (p *planner) load(c *text.Command) *member {
	m := &member{line: c.Line}
	m.module, m.err = c.Module.Load(p.opts.Features)
	// Under 2.0's rules an extension is simply an error. So it is where a script
	// says that its encoding means nothing, as 3.0's do of some.
	if fault, ok := errors.AsType[*wasm.Error](m.err); ok && fault.Feature != 0 && p.opts.Features != wasm.V2 && c.Kind != text.AssertMalformed {
		m.err = lacking{m.err}
	}
	return m
}

func (p *planner) instanceOf(c *text.Command) *member {
	definition, err := find(p.defined, "module", c.ModuleID)
	if err != nil {
		return &member{line: c.Line, err: err}
	}
	return &member{line: c.Line, module: definition.module, err: definition.err}
}

// link finds the providers of a module's imports, as they are registered now.
func (p *planner) link(m *member) {
	m.providers = map[string]*member{}
	for _, imp := range m.module.Imports {
		m.linked = true
		if provider := p.registered[imp.Module]; provider != nil {
			provider.linked, m.providers[imp.Module] = true, provider
		}
	}
}
