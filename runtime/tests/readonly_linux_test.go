package tests

import (
	"os"
	"testing"
)

func TestReadOnlyGrant(t *testing.T) {
	const eReadOnly, writable, setBothToNow = 69, root + 1, 2 | 8
	g := startGuest(t, guestOptions{readOnly: true})
	g.files("root/sub/", "root/sub/empty/", "root/sub/file", "pipes/own")
	before, err := os.Stat(g.path("root/sub/file"))
	check(t, err)

	sub := g.open(root, "sub", directory, mayRead)
	file := g.open(sub, "file", 0, mayRead)
	if got := g.read(file); got != "root/sub/file" {
		t.Errorf("read %q", got)
	}
	// What is opened beneath the grant is read-only too, under whatever number.
	moved := g.open(writable, ".", directory, mayRead)
	g.must("fd_renumber", g.open(root, "sub", directory, mayRead), moved)
	for dir, prefix := range map[int]string{root: "sub/", sub: "", moved: ""} {
		old, fresh := prefix+"file", prefix+"new"
		g.expect(eReadOnly, "path_open", dir, follow, old, 0, mayRead|mayWrite, 0, 0, out)
		g.expect(eReadOnly, "path_open", dir, follow, old, truncate, mayRead, 0, 0, out)
		g.expect(eReadOnly, "path_open", dir, follow, old, 0, 0, 0, appending, out)
		g.expect(eReadOnly, "path_open", dir, follow, fresh, create, mayRead, 0, 0, out)
		g.expect(eReadOnly, "path_create_directory", dir, fresh)
		g.expect(eReadOnly, "path_remove_directory", dir, prefix+"empty")
		g.expect(eReadOnly, "path_unlink_file", dir, old)
		g.expect(eReadOnly, "path_symlink", "file", dir, fresh)
		g.expect(eReadOnly, "path_filestat_set_times", dir, follow, old, 0, 0, setBothToNow)
		g.expect(eReadOnly, "fd_filestat_set_times", dir, 0, 0, setBothToNow)
		g.expect(eReadOnly, "path_rename", dir, old, writable, "taken")
		g.expect(eReadOnly, "path_rename", writable, "own", dir, fresh)
		g.expect(eReadOnly, "path_link", dir, 0, old, writable, "taken")
		g.expect(eReadOnly, "path_link", writable, 0, "own", dir, fresh)
	}
	g.expect(eBadFile, "fd_write", file, g.data("x"), out)
	g.expect(eBadFile, "fd_pwrite", file, g.data("x"), 0, out)
	g.expect(eReadOnly, "fd_filestat_set_size", file, 0)
	g.expect(eReadOnly, "fd_allocate", file, 0, 100)
	g.expect(eReadOnly, "fd_filestat_set_times", file, 0, 0, setBothToNow)
	g.must("path_unlink_file", writable, "own")

	after, err := os.Stat(g.path("root/sub/file"))
	check(t, err)
	entries, err := os.ReadDir(g.path("root/sub"))
	check(t, err)
	if after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()) || len(entries) != 2 {
		t.Errorf("the file has %d bytes and the time %v, among %v", after.Size(), after.ModTime(), entries)
	}
}
