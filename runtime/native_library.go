package runtime

// C and the stubs use these, or the compiler links them in place of others,
// none of which the Go toolchain can see.
var _ = []any{
	libraryNew, libraryMessage, libraryExitStatus, libraryTrap, libraryOutOfMemory, libraryProcExit,
	libraryAuxiliaryValue, libraryNothing, libraryNotify, libraryRelease, libraryHandOver, libraryHandle,
	libraryResolve, libraryUncaught, libraryMemoryCreate, &supportedCPU,
}
