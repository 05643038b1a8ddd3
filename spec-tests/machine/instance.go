package machine

import "github.com/ingot-wasm/ingot/wasm"

// Instance is an instantiated module.
type Instance struct {
	*compiled
	process *Process
	address uint64
	exports map[string]Extern
}

// Instantiate instantiates one of the executable's modules, taking its imports
// from the named instances. Unless it is closed, it can have many instances.
func (p *Process) Instantiate(m *wasm.Module, providers map[string]*Instance) (*Instance, error) {
	e := p.executable
	in := &Instance{compiled: e.modules[m], process: p, exports: map[string]Extern{}}
	var err error
	if e.closed {
		in.address, err = e.address(in.unit.InstanceSymbol())
	} else {
		in.address, err = p.allocate(uint64(in.unit.Layout.Size))
	}
	if err != nil {
		return nil, err
	}
	imported := map[Extern]Extern{}
	for _, imp := range m.Imports {
		slot := Extern{imp.Kind, in, imp.Index}
		if imported[slot], err = slot.bind(imp, providers[imp.Module]); err != nil {
			return nil, err
		}
	}
	for _, export := range m.Exports {
		x := Extern{export.Kind, in, export.Index}
		if original, ok := imported[x]; ok {
			x = original
		}
		in.exports[export.Name] = x
	}
	initialise, err := e.address(in.unit.InitSymbol())
	if err != nil {
		return nil, err
	}
	if _, err := p.call(initialise, in.address, 0, Span{}); err != nil {
		return nil, err
	}
	return in, nil
}

// Export finds an export. A nil instance has none.
func (in *Instance) Export(name string) (Extern, bool) {
	if in == nil {
		return Extern{}, false
	}
	x, ok := in.exports[name]
	return x, ok
}
