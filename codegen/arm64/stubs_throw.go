package arm64

// throw keeps the callee-saved registers in an array, by number, for findLanding
// to update. runtime/throw.go says what each does.
func (a *assembler) throw() {
	a.link()
	a.addImm(sp, sp, -8*int64(memoryBase))
	for r := range registers.CalleeSaved.All() {
		a.accessOrPair(store(r, 8), sp, 8*int64(r))
	}
	a.copy(x1, fp)
	a.addImm(x2, sp, 0)
	a.callSymbol("runtime.findLanding")
	for r := range registers.CalleeSaved.All() {
		a.accessOrPair(load(r, 8), sp, 8*int64(r))
	}
	a.copy(fp, x0)
	a.Word(wordBR | registerBits(0, x1))
}
