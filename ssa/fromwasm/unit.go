package fromwasm

import (
	"cmp"
	"sort"
	"strconv"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/ssa"
	"github.com/ingot-wasm/ingot/wasm"
)

// Options say how a module is compiled and linked.
type Options struct {
	// Prefix starts the name of every symbol of the unit.
	Prefix string
	// Closed makes the unit the only instance in its process. Host must supply
	// all its imports, and nothing else may write to its globals or tables.
	Closed bool
	// Inline allows calls to be replaced by the callee's body.
	Inline bool
	// ProbeStores reads the last byte of a store first. It is for a memory that
	// outlives a trap, on a target where a store that faults may be partly performed.
	ProbeStores bool
	// Types is shared by units that may call each other. It may be nil.
	Types *TypeIDs
	// Heap names the abi.Heap that such units share. If it is empty, each instance
	// has its own.
	Heap string
	// ManagedExterns makes external references Refs, as another such unit needs.
	ManagedExterns bool
	// Host, if set, names the symbol that implements an imported function, or
	// returns "". That function takes the address of the symbol HostContext
	// first, and of the guest's state it touches only the bytes of its memory.
	Host        func(wasm.Import) string
	HostContext string
	// Command adds abi.MainSymbol to a closed unit that exports "_start". Nothing
	// else is then reachable from outside, and a trap ends the process.
	Command bool
	// Threads gives each thread of a command an instance of its own.
	Threads bool
	// Library, if set, makes the unit one that C calls. It cannot be closed.
	Library *Library
	// Instrument, if set, makes a command write a profile.
	Instrument *Instrumentation
	// Profile, if set, guides branch hints, inlining and the order of Funcs.
	Profile *profile.Profile
}

// Function is a function that a unit defines.
type Function struct {
	Symbol string
	Label  string // for people: any text, and not unique
	Size   int    // a measure of the work of compiling it

	kind  functionKind
	index uint32 // of a function, or of an adapter's type
}

type functionKind uint8

const (
	guestFunction functionKind = iota
	hostThunk
	adapterFunction
	initFunction
	mainFunction
	libraryStart
	libraryExport
	libraryImport
)

// Unit is a module, analysed and laid out.
type Unit struct {
	Layout Layout

	module  *wasm.Module
	options Options
	typeIDs []uint32 // by type index
	// lastSubtype, by type index, ends the run of ids that a type and its subtypes have.
	lastSubtype []uint32
	signatures  []signature // by type index

	usesHeap       bool // it has objects or exceptions
	managedExterns bool

	nodes   []node // the functions, then the groups of staticTable
	globals []globalInfo
	tables  []tableInfo
	// carried is the global that travels as an extra argument and result, or -1.
	carried int
	// resumable modules enter their functions in the middle, as Go's do.
	resumable bool

	keptElems, keptDatas keptSegments

	private   privateLayout
	startup   startup
	instance  string // InstanceSymbol
	functions []Function
	data      []*obj.Symbol
}

// signature is a function type without the hidden parameters and results.
type signature struct {
	params, results []ssa.Type
}

// NewUnit prepares a validated module for translation.
func NewUnit(m *wasm.Module, options Options) *Unit {
	if options.Types == nil {
		options.Types = NewTypeIDs(m)
	}
	u := &Unit{module: m, options: options, instance: options.Prefix + "instance"}
	uses := u.scan()
	u.planTypes(uses)
	u.planGlobals(uses)
	u.planTables(uses)
	u.promoteCalls()
	u.rankCalls()
	u.planInstrumentation()
	u.planKeptSegments(uses)
	u.markEscapes(uses)
	order := u.reachableNodes()
	u.summarise(order)
	u.planInlining(order)
	u.listFunctions()
	u.layOut(uses)
	u.emitStaticTables()
	u.planStartup()
	return u
}

// passesInstance reports whether a function's first parameter is its instance.
func (u *Unit) passesInstance() bool { return !u.options.Closed || u.options.Threads }

func (u *Unit) listFunctions() {
	m := u.module
	for _, export := range m.Exports {
		if export.Kind == wasm.KindFunc && u.nodes[export.Index].exportName == "" {
			u.nodes[export.Index].exportName = export.Name
		}
	}
	for i := range m.Funcs {
		n, index := &u.nodes[i], uint32(i)
		if !n.standalone || m.Funcs[i].Imported && n.host == "" {
			continue
		}
		n.symbol = u.numbered("func", index)
		fn := Function{Symbol: n.symbol, Label: u.funcLabel(index), Size: int(n.size), index: index}
		if n.host != "" {
			fn.kind = hostThunk
		}
		u.functions = append(u.functions, fn)
	}
	u.orderFunctions()
	u.generate(u.InitSymbol(), initFunction, 0)
	if u.options.Command {
		u.listCommandFunctions()
		return
	}
	if u.options.Library != nil {
		u.listLibraryFunctions()
		return
	}
	adapted := map[uint32]bool{}
	for _, export := range m.Exports {
		if export.Kind != wasm.KindFunc {
			continue
		}
		if t := m.Funcs[export.Index].Type; !adapted[u.typeIDs[t]] {
			adapted[u.typeIDs[t]] = true
			u.generate(u.AdapterSymbol(t), adapterFunction, t)
		}
	}
}

// generate lists a function that has no body in the module.
func (u *Unit) generate(symbol string, kind functionKind, index uint32) {
	u.functions = append(u.functions, Function{Symbol: symbol, Label: symbol, Size: 1, kind: kind, index: index})
}

// Funcs lists the functions to translate.
func (u *Unit) Funcs() []Function { return u.functions }

// Data returns the unit's data symbols.
func (u *Unit) Data() []*obj.Symbol { return u.data }

// InitSymbol names func(instance, _), which instantiates the module in
// Layout.Size bytes that are 16-aligned, and zero but for the imports.
func (u *Unit) InitSymbol() string { return u.options.Prefix + "init" }

// InstanceSymbol names the instance of a closed unit.
func (u *Unit) InstanceSymbol() string { return u.instance }

// AdapterSymbol names func(funcref, cells), which calls a function of the given
// type with arguments from 16-byte cells, and leaves its results in them. Unless
// the unit is a command, there is one for the type of each exported function.
func (u *Unit) AdapterSymbol(typeIndex uint32) string {
	return u.numbered("adapter", u.typeIDs[typeIndex])
}

// Label names the function whose body holds an offset in the module, or is
// empty if none does.
func (u *Unit) Label(pos uint32) string {
	funcs := u.module.Funcs
	i := sort.Search(len(funcs), func(i int) bool { return funcs[i].Body.Offset > pos }) - 1
	if i < 0 || int(pos-funcs[i].Body.Offset) >= len(funcs[i].Body.Code) {
		return ""
	}
	return u.funcLabel(uint32(i))
}

func (u *Unit) funcLabel(index uint32) string {
	if name := cmp.Or(u.module.Funcs[index].Name, u.nodes[index].exportName); name != "" {
		return name
	}
	return "func[" + strconv.Itoa(int(index)) + "]"
}

func (u *Unit) numbered(what string, n uint32) string {
	return u.options.Prefix + what + strconv.Itoa(int(n))
}
