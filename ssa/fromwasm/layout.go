package fromwasm

// Layout says where things are in an instance, by index. For an import, that is
// the offset of a pointer to the object. Otherwise it is the offset of the
// object itself: a structure of package abi, or a global's 16-byte cell.
type Layout struct {
	Size                             uint32
	Funcs, Tables, Memories, Globals []uint32
}
