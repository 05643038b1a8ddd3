package text

import "github.com/ingot-wasm/ingot/wasm"

// Script is a .wast file.
type Script struct {
	Name     string
	Commands []Command
}

// Command is one step of a script. Its Kind says which fields are set.
type Command struct {
	Kind CommandKind
	Line int // of its opening parenthesis

	Module  *ScriptModule
	Action  *Action
	Results []Value // expected
	Message string  // what the expected failure's description starts with
	// As is the name under which Register offers the module ModuleID to imports,
	// or the ID that InstantiateDefined gives to an instance of it.
	// ModuleID has no $, and is empty for the latest module.
	As, ModuleID string
	// Err says why the command is Unsupported. It wraps a [*wasm.Error].
	Err error
}

// CommandKind tells commands apart.
type CommandKind uint8

// The kinds of command, with the fields that each one sets.
const (
	Instantiate          CommandKind = iota + 1 // Module
	Define                                      // Module: validated, but not instantiated
	InstantiateDefined                          // As, ModuleID
	Register                                    // As, ModuleID
	Perform                                     // Action
	AssertReturn                                // Action, Results
	AssertTrap                                  // Action, Message
	AssertExhaustion                            // Action, Message
	AssertException                             // Action: it throws, and nothing catches
	AssertMalformed                             // Module, Message
	AssertInvalid                               // Module, Message
	AssertUnlinkable                            // Module, Message
	AssertUninstantiable                        // Module, Message; written assert_trap
	Unsupported                                 // Err: it belongs to an extension that Ingot lacks
)

func (k CommandKind) String() string {
	return [...]string{
		Instantiate:          "module",
		Define:               "module definition",
		InstantiateDefined:   "module instance",
		Register:             "register",
		Perform:              "action",
		AssertReturn:         "assert_return",
		AssertTrap:           "assert_trap",
		AssertExhaustion:     "assert_exhaustion",
		AssertException:      "assert_exception",
		AssertMalformed:      "assert_malformed",
		AssertInvalid:        "assert_invalid",
		AssertUnlinkable:     "assert_unlinkable",
		AssertUninstantiable: "assert_uninstantiable",
		Unsupported:          "unsupported command",
	}[k]
}

// Action calls an exported function, or reads an exported global.
type Action struct {
	Get      bool   // it reads a global
	ModuleID string // without the $; empty for the latest module
	Name     string // of the export
	Args     []Value
}

// ScriptModule is a module within a script. It is not parsed until it is
// loaded, so that a fault in it concerns its own command only.
type ScriptModule struct {
	ID string // without the $; may be empty

	binary []byte // for (module binary ...)
	text   *source
}

// Load parses or decodes the module, and validates it. Errors wrap a
// [*wasm.Error], whose Kind tells malformed from invalid. It may be called
// more than once, and concurrently.
func (m *ScriptModule) Load(features wasm.Features) (*wasm.Module, error) {
	if m.text == nil {
		return wasm.Load(m.binary, features)
	}
	return loadText(m.text, features)
}
