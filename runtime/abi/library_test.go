package abi

import (
	"testing"
	"unsafe"
)

func TestLibraryOffsets(t *testing.T) {
	var l Library
	got := [...]uintptr{
		unsafe.Offsetof(l.GuestSP), unsafe.Offsetof(l.HostSP), unsafe.Offsetof(l.HostFunc), unsafe.Offsetof(l.HostArgs),
		unsafe.Offsetof(l.StackLimit), unsafe.Offsetof(l.HostDepth), unsafe.Offsetof(l.System), unsafe.Offsetof(l.User),
		(unsafe.Sizeof(l) + 15) &^ 15,
	}
	want := [...]uintptr{
		LibraryGuestSP, LibraryHostSP, LibraryHostFunc, LibraryHostArgs,
		LibraryStackLimit, LibraryHostDepth, LibrarySystem, LibraryUser, SizeofLibrary,
	}
	if got != want {
		t.Errorf("the structure has %v, and the constants say %v", got, want)
	}
}
