package runtime

import (
	gosyscall "syscall"
	"testing"
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

func TestHandles(t *testing.T) {
	m := newMutator(t, 8<<20, false)
	var handles []uint64
	for i := range uint32(20_000) {
		m.create(0, wordsHeader, 1)
		*m.slot(m.cells[0][0], 2) = i
		handles = append(handles, libraryHandle(m.h, m.cells[0][0]))
	}
	m.roots[0], m.cells[0][0] = nil, 0
	for i := 0; i < len(handles); i += 2 {
		if !releaseHandle(m.h, handles[i]) {
			t.Fatalf("cannot release handle %d", i)
		}
	}
	reused := libraryHandle(m.h, 7)
	m.collectAll()
	if used := m.h.OldTop - abi.OldStart; used != 10_000*16 || m.h.Handles.Count != 20_000 || libraryResolve(m.h, reused) != 7 {
		t.Errorf("%d bytes are kept by %d entries, and an i31 is %d", used, m.h.Handles.Count, libraryResolve(m.h, reused))
	}
	for i, handle := range handles {
		ref := libraryResolve(m.h, handle)
		if i%2 == 0 && (ref != 0 || releaseHandle(m.h, handle)) || i%2 == 1 && *m.slot(ref, 2) != uint32(i) {
			t.Fatalf("handle %d gives %#x", i, ref)
		}
	}
	const nextStamp = 1 << stampShift
	for _, forged := range []uint64{1, nextStamp, handles[0] + nextStamp, handles[1] + nextStamp, handles[1] + 20_000, handles[1] - 2, ^uint64(0)} {
		if libraryResolve(m.h, forged) != 0 || releaseHandle(m.h, forged) {
			t.Errorf("%#x is taken for a handle", forged)
		}
	}
	if libraryHandle(m.h, 0) != 0 || libraryResolve(m.h, 0) != 0 {
		t.Error("the handle of null is not 0")
	}
}

// A heap's address is part of its handles' stamps.
func TestHandleEntriesLastWhereverTheHeapIs(t *testing.T) {
	const page, stamps, i31 = 1 << 12, 1 << 16, 7
	space, err := gosyscall.Mmap(-1, 0, (stamps+2)*page, gosyscall.PROT_READ|gosyscall.PROT_WRITE,
		gosyscall.MAP_PRIVATE|gosyscall.MAP_ANON|gosyscall.MAP_NORESERVE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = gosyscall.Munmap(space) })
	for _, firstStamp := range []uintptr{0, stamps / 2, stamps - 1} {
		h := (*abi.Heap)(unsafe.Pointer(&space[(firstStamp-addressOf(space)/page)%stamps*page]))
		*h = abi.Heap{}
		seen := map[uint64]bool{}
		for range 2 * stamps {
			handle := libraryHandle(h, i31)
			if seen[handle] || libraryResolve(h, libraryHandOver(handle)) != i31 {
				t.Fatalf("%#x was given out before, or is no handle", handle)
			}
			seen[handle] = true
		}
		if h.Handles.Count != 2 {
			t.Errorf("from stamp %d, one handle at a time took %d entries", firstStamp, h.Handles.Count)
		}
		HeapRelease(h)
	}
}
