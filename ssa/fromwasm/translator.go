package fromwasm

import "github.com/ingot-wasm/ingot/ssa"

// Translator turns functions into SSA form, reusing its storage. Its zero value
// is ready for use, by one goroutine at a time.
type Translator struct{}

// Translate resets f and fills it with fn, one of u.Funcs.
func (t *Translator) Translate(u *Unit, fn Function, f *ssa.Func) {
	panic("fromwasm: translation is not written yet")
}
