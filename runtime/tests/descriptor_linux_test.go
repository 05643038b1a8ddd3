package tests

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/runtime/image"
)

var withVariable = image.Settings{Env: []string{"A=1"}}

type entry struct {
	name string
	next uint64
}

// readdir returns the whole entries that fit size bytes, and whether the directory ended.
func (g *guest) readdir(fd, size int, cookie uint64) (entries []entry, ended bool) {
	g.t.Helper()
	g.bytes(buffer+size, 1)[0] = 0xee
	g.must("fd_readdir", fd, buffer, size, cookie, out)
	if g.bytes(buffer+size, 1)[0] != 0xee {
		g.t.Errorf("fd_readdir wrote past %d bytes", size)
	}
	end := buffer + g.u32(out)
	for at := buffer; at+24 <= end && at+24+g.u32(at+16) <= end; at += 24 + g.u32(at+16) {
		entries = append(entries, entry{string(g.bytes(at+24, g.u32(at+16))), g.u64(at)})
	}
	return entries, g.u32(out) < size
}

func (g *guest) list(fd, size int, cookie uint64, visit func(entry)) {
	g.t.Helper()
	for ended := false; !ended; {
		var entries []entry
		entries, ended = g.readdir(fd, size, cookie)
		for _, e := range entries {
			visit(e)
			cookie = e.next
		}
	}
}

func TestReaddir(t *testing.T) {
	g := startGuest(t, guestOptions{})
	want := []string{".", ".."}
	for i := range 400 {
		want = append(want, fmt.Sprintf("%03d%s", i, strings.Repeat("x", i%70)))
		g.files("root/" + want[len(want)-1])
	}
	var all []entry
	for _, size := range []int{96, 97, 128, 4096, 40000} {
		var names []string
		all = nil
		g.list(root, size, 0, func(e entry) { all, names = append(all, e), append(names, e.name) })
		if slices.Sort(names[2:]); !slices.Equal(names, want) {
			t.Fatalf("with a buffer of %d: %q", size, names)
		}
	}
	for _, size := range []int{0, 1, 23, 24} {
		if entries, ended := g.readdir(root, size, 0); ended || entries != nil {
			t.Errorf("a buffer of %d gives %v, ended %v", size, entries, ended)
		}
	}
	for _, fd := range []int{root, g.open(root, ".", directory, 0)} {
		for _, i := range []int{300, 0, 1, 17, 400} {
			if got, _ := g.readdir(fd, 200, uint64(uint32(all[i].next))); len(got) == 0 || got[0] != all[i+1] {
				t.Errorf("after entry %d of descriptor %d: %v, want %v", i, fd, got, all[i+1])
			}
		}
		for _, cookie := range []uint64{all[401].next, 1<<64 - 1} {
			if got, ended := g.readdir(fd, 200, cookie); !ended || got != nil {
				t.Errorf("cookie %d gives %v", cookie, got)
			}
		}
	}

	g.list(root, 200, 0, func(e entry) {
		if e.name[0] != '.' {
			g.must("path_unlink_file", root, e.name)
		}
	})
	if left, err := os.ReadDir(g.path("root")); err != nil || len(left) > 0 {
		t.Errorf("removing while listing left %d files: %v", len(left), err)
	}
}

func TestDescriptorNumbers(t *testing.T) {
	g := startGuest(t, guestOptions{})
	g.files("root/a", "root/b")
	first := g.open(root, "a", 0, mayRead)
	for i := 1; i < 1000; i++ { // enough for the table to grow
		if fd := g.open(root, "b", 0, mayRead); fd != first+i {
			t.Fatalf("descriptor %d follows %d", fd, first+i-1)
		}
	}
	g.must("fd_renumber", first, first+999)
	g.expect(eBadFile, "fd_close", first)
	g.expect(eBadFile, "fd_renumber", first+1, first)
	g.expect(eBadFile, "fd_close", 1<<32-1)
	g.must("fd_renumber", first+999, first+999)
	if got := g.read(first + 999); got != "root/a" {
		t.Errorf("the renumbered descriptor reads %q", got)
	}
	g.must("fd_close", 0)
	if a, b := g.open(root, "a", 0, mayRead), g.open(root, "a", 0, mayRead); a != 0 || b != first {
		t.Errorf("got %d and %d, want the lowest free numbers", a, b)
	}
}

func TestPreopenNames(t *testing.T) {
	g := startGuest(t, guestOptions{})
	for i, want := range []string{"/", "pipes"} {
		g.must("fd_prestat_get", root+i, out)
		g.expect(eNameTooLong, "fd_prestat_dir_name", root+i, buffer, len(want)-1)
		g.must("fd_prestat_dir_name", root+i, buffer, len(want))
		if got := string(g.bytes(buffer, g.u32(out+4))); got != want {
			t.Errorf("descriptor %d is named %q, want %q", root+i, got, want)
		}
	}
	for _, fd := range []int{0, root + 2, g.open(root, ".", directory, 0)} {
		g.expect(eBadFile, "fd_prestat_get", fd, out)
	}
}

func TestVectors(t *testing.T) {
	g := startGuest(t, guestOptions{})
	fd := g.open(root, "file", create, mayRead|mayWrite)
	g.data("abcdef")
	g.must("fd_write", fd, vectors{buffer + 4, 2, memoryEnd, 0, buffer, 3}, out)
	g.must("fd_pwrite", fd, vectors{buffer + 3, 1}, 1, out)
	g.must("fd_fdstat_set_flags", fd, appending)
	g.must("fd_seek", fd, 0, 0, out)
	g.must("fd_write", fd, slices.Repeat(vectors{buffer + 5, 1}, 1100), out)
	if got := g.u32(out); got != 1024 {
		t.Errorf("1100 vectors wrote %d bytes, want a short write of 1024", got)
	}
	g.must("fd_pread", fd, vectors{buffer, 0, buffer + 4, 3, buffer, 4}, 0, out)
	if got := string(g.bytes(buffer, g.u32(out))); got != "bcffeda" {
		t.Errorf("read %q", got)
	}
}
