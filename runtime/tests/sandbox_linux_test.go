package tests

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// snapshot describes everything beneath a directory.
func snapshot(t *testing.T, dir string) (lines []string) {
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		check(t, err)
		info, err := entry.Info()
		check(t, err)
		lines = append(lines, fmt.Sprint(path, info.Size(), info.ModTime()))
		return nil
	}))
	return lines
}

func TestNoPathLeavesTheGrant(t *testing.T) {
	g := startGuest(t, guestOptions{})
	g.files("outside/empty/", "outside/secret", "root/sub/deep/", "root/file",
		"root/up -> ..", "root/out -> ../outside", "root/absolute -> "+g.path("outside"), "root/chain -> sub/back",
		"root/sub/back -> ../out", "root/top -> sub/..", "root/sub/deep/short -> ../..",
		"root/leak -> ../outside/secret", "root/dangling -> ../outside/new", "root/far -> "+g.path("outside/secret"))
	before := snapshot(t, g.path("outside"))
	looksUp := func(lookup int, path string) {
		g.expect(ePerm, "path_open", root, lookup, path, 0, mayRead, 0, 0, out)
		g.expect(ePerm, "path_open", root, lookup, path, create|truncate, mayWrite, 0, 0, out)
		g.expect(ePerm, "path_filestat_get", root, lookup, path, out)
		g.expect(ePerm, "path_filestat_set_times", root, lookup, path, 1, 1, 5)
		g.expect(ePerm, "path_link", root, lookup, path, root, "stolen")
	}
	for _, prefix := range []string{
		"../outside", "sub/../../outside", "./sub//deep/../../../outside", g.path("outside"), "../root/../outside",
		"up/outside", "out", "absolute", "chain", "top/../outside", "sub/deep/short/../outside",
	} {
		for _, path := range []string{prefix + "/secret", prefix + "/new", prefix + "/empty", prefix + "/."} {
			looksUp(0, path)
			looksUp(follow, path)
			g.expect(ePerm, "path_readlink", root, path, buffer, 100, out)
			g.expect(ePerm, "path_create_directory", root, path)
			g.expect(ePerm, "path_remove_directory", root, path)
			g.expect(ePerm, "path_unlink_file", root, path)
			g.expect(ePerm, "path_symlink", "file", root, path)
			g.expect(ePerm, "path_link", root, 0, "file", root, path)
			g.expect(ePerm, "path_rename", root, "file", root, path)
			g.expect(ePerm, "path_rename", root, path, root, "stolen")
		}
	}
	for _, path := range []string{"leak", "dangling", "far", "up", "out"} {
		looksUp(follow, path)
		looksUp(0, path+"/") // a trailing slash follows a link whatever the flags say
		g.expect(eLoop, "path_open", root, 0, path, create, mayWrite, 0, 0, out)
		g.expect(eExist, "path_open", root, follow, path, create|exclusive, mayWrite, 0, 0, out)
		g.expect(eExist, "path_create_directory", root, path+"/")
		g.expect(eNotDir, "path_remove_directory", root, path+"/")
		g.expect(eNotDir, "path_unlink_file", root, path+"/")
		g.expect(eNotDir, "path_rename", root, path+"/", root, "stolen")
		g.must("path_filestat_set_times", root, 0, path, 1, 1, 5)
	}
	looksUp(0, "..")
	g.expect(ePerm, "path_symlink", "/etc", root, "made")
	g.must("path_symlink", "../outside", root, "made")
	looksUp(follow, "made/secret")
	if after := snapshot(t, g.path("outside")); !slices.Equal(before, after) {
		t.Errorf("outside the grant, %q became %q", before, after)
	}
}

func TestPathsInsideTheGrant(t *testing.T) {
	g := startGuest(t, guestOptions{})
	long := strings.Repeat("n", 255)
	g.files("root/a/b/", "root/a/file", "root/file", "root/"+long, "root/\xff \n", "root/down -> a/b", "root/a/b/up -> ../file",
		"root/slash -> a/", "root/loop -> loop", "root/dangling -> a/made", "root/link40 -> file")
	for i := range 40 {
		g.files(fmt.Sprintf("root/link%d -> link%d", i, i+1))
	}
	g.must("sched_yield")
	hostDescriptors := func() int {
		entries, err := os.ReadDir(g.proc("fd"))
		check(t, err)
		return len(entries)
	}
	before := hostDescriptors()
	for path, want := range map[string]string{
		"./a//b/../file": "a/file", "a/../file": "file", "down/up": "a/file", "slash/file": "a/file", "link1": "file",
		"down/../file": "a/file", // the parent of the link's target, not of the link
		long:           long, "\xff \n": "\xff \n", strings.Repeat("a/../", 800) + "file": "file",
	} {
		fd := g.open(root, path, 0, mayRead)
		if got := g.read(fd); got != "root/"+want {
			t.Errorf("%.40q is %q, want %q", path, got, want)
		}
		g.must("fd_close", fd)
	}
	for path, want := range map[string]int{
		"": eNoEntry, "a/absent/../file": eNoEntry, "dangling": eNoEntry, "file/": eNotDir, "a/file/..": eNotDir, "down/up/": eNotDir,
		"loop": eLoop, "a/../loop/x": eLoop, "link0": eLoop, "file\x00": eInvalid, long + "n": eNameTooLong, strings.Repeat("./", 2048): eNameTooLong,
	} {
		g.expect(want, "path_open", root, follow, path, 0, mayRead, 0, 0, out)
	}
	g.expect(ePerm, "path_rename", root, "a/b/up", root, "a/../..")
	g.must("fd_close", g.open(root, "dangling", create, mayWrite))
	g.must("path_unlink_file", root, "a/made")
	g.must("path_create_directory", root, "a/new//")
	g.must("path_rename", root, "a/new/", root, "down/moved/")
	g.must("path_remove_directory", root, "a/b/moved/")
	if after := hostDescriptors(); after != before {
		t.Errorf("%d host descriptors became %d", before, after)
	}

	a := g.open(root, "a/", directory, 0)
	if got := g.read(g.open(a, "b/up", 0, mayRead)); got != "root/a/file" {
		t.Errorf("relative to a descriptor: %q", got)
	}
	g.expect(ePerm, "path_open", a, follow, "../file", 0, mayRead, 0, 0, out)
}

func TestADirectoryOnStdinIsNotAGrant(t *testing.T) {
	dir, err := os.Open(".")
	check(t, err)
	g := startGuest(t, guestOptions{stdin: dir})
	check(t, dir.Close())
	g.expect(eNotCapable, "path_open", 0, 0, "doc.go", 0, 0, 0, 0, out)
	g.expect(eNotCapable, "fd_readdir", 0, buffer, 100, 0, out)
}

func TestRights(t *testing.T) {
	g := startGuest(t, guestOptions{})
	g.files("root/sub/", "root/sub/file")
	g.expect(eBadFile, "fd_write", g.open(root, "sub/file", 0, mayRead), g.data("x"), out)
	g.expect(eBadFile, "fd_read", g.open(root, "sub/file", 0, mayWrite), g.data("x"), out)
	g.expect(eIsDir, "fd_read", root, g.data("x"), out)

	fd := g.open(root, "sub/file", 0, mayRead|mayWrite)
	g.must("fd_fdstat_set_rights", fd, mayRead|mayTell, 0)
	g.expect(eNotCapable, "fd_write", fd, g.data("x"), out)
	g.expect(eNotCapable, "fd_seek", fd, 1, 0, out)
	g.expect(eNotCapable, "fd_filestat_set_size", fd, 0)
	g.expect(eNotCapable, "fd_fdstat_set_rights", fd, mayRead|mayWrite, 0)
	g.must("fd_tell", fd, out)

	g.must("fd_fdstat_get", root, out)
	g.must("fd_fdstat_set_rights", root, g.u64(out+8)&^mayCreateFile, g.u64(out+16)&^(mayWrite|mayCreateFile))
	for _, dir := range []int{root, g.open(root, ".", directory, 0)} {
		g.expect(eNotCapable, "path_open", dir, 0, "new", create, mayRead, 0, 0, out)
		g.expect(eNotCapable, "path_open", dir, 0, "sub/file", 0, mayWrite, 0, 0, out)
		g.open(dir, "sub/file", 0, mayRead)
	}
}

// Each call is valid but for one range, marked by its size, which ends one byte
// past memory, or starts where a 32-bit sum would wrap.
func TestEveryPointerIsChecked(t *testing.T) {
	type bad int
	local, _ := socketPair(t)
	g := startGuest(t, guestOptions{stdin: local, settings: withVariable, args: []string{"argument"}})
	g.files("root/file", "root/link -> file")
	file, good := g.open(root, "file", 0, mayRead|mayWrite), vectors{buffer, 4}
	before := snapshot(t, g.path("root"))
	calls := [][]any{
		{"args_sizes_get", bad(4), out}, {"args_sizes_get", out, bad(4)}, {"args_get", bad(8), out}, {"args_get", out, bad(len(g.cmd.Path) + 10)},
		{"environ_sizes_get", bad(4), out}, {"environ_sizes_get", out, bad(4)}, {"environ_get", bad(4), out}, {"environ_get", out, bad(4)},
		{"clock_res_get", 0, bad(8)}, {"clock_time_get", 0, 0, bad(8)}, {"random_get", bad(9), 9},
		{"fd_fdstat_get", file, bad(24)}, {"fd_filestat_get", file, bad(64)}, {"fd_prestat_get", root, bad(8)}, {"fd_prestat_dir_name", root, bad(5), 5},
		{"fd_read", file, bad(8), 1, out}, {"fd_read", file, good, bad(4)}, {"fd_pread", file, bad(8), 1, 0, out}, {"fd_pread", file, good, 0, bad(4)},
		{"fd_write", file, bad(8), 1, out}, {"fd_write", file, good, bad(4)}, {"fd_pwrite", file, bad(8), 1, 0, out}, {"fd_pwrite", file, good, 0, bad(4)},
		{"fd_seek", file, 1, 0, bad(8)}, {"fd_tell", file, bad(8)}, {"fd_readdir", root, bad(99), 99, 0, out}, {"fd_readdir", root, buffer, 99, 0, bad(4)},
		{"path_open", root, 0, bad(4), 4, 0, 0, 0, 0, out}, {"path_open", root, 0, "new", create, 0, 0, 0, bad(4)},
		{"path_filestat_get", root, 0, bad(4), 4, out}, {"path_filestat_get", root, 0, "file", bad(64)}, {"path_filestat_set_times", root, 0, bad(4), 4, 0, 0, 0},
		{"path_create_directory", root, bad(4), 4}, {"path_remove_directory", root, bad(4), 4}, {"path_unlink_file", root, bad(4), 4},
		{"path_link", root, 0, bad(4), 4, root, "new"}, {"path_link", root, 0, "file", root, bad(4), 4},
		{"path_rename", root, bad(4), 4, root, "new"}, {"path_rename", root, "file", root, bad(4), 4},
		{"path_symlink", bad(4), 4, root, "new"}, {"path_symlink", "file", root, bad(4), 4},
		{"path_readlink", root, bad(4), 4, buffer, 9, out}, {"path_readlink", root, "link", bad(9), 9, out}, {"path_readlink", root, "link", buffer, 9, bad(4)},
		{"poll_oneoff", bad(48), out, 1, out}, {"poll_oneoff", buffer, bad(32), 1, out}, {"poll_oneoff", buffer, out, 1, bad(4)},
		{"sock_accept", 0, 0, bad(4)}, {"sock_send", 0, bad(8), 1, 0, out}, {"sock_send", 0, good, 0, bad(4)},
		{"sock_recv", 0, bad(8), 1, 0, out, out}, {"sock_recv", 0, good, 0, bad(4), out}, {"sock_recv", 0, good, 0, out, bad(2)},
	}
	for _, call := range calls {
		i := slices.IndexFunc(call, func(arg any) bool { _, ok := arg.(bad); return ok })
		for _, address := range []int{memoryEnd - int(call[i].(bad)) + 1, 1<<32 - 1} {
			call[i] = address
			g.expect(eFault, call[0].(string), call[1:]...)
		}
	}
	for _, name := range []string{"fd_read", "fd_write"} {
		g.expect(eFault, name, file, vectors{buffer, 4, memoryEnd - 3, 4}, out)
		g.expect(eFault, name, file, vectors{buffer, 1<<32 - 1}, out)
		g.expect(eFault, name, file, buffer, 1<<29, out) // the size of the vectors wraps to 0
	}
	g.expect(eFault, "poll_oneoff", buffer, out, 1<<28, out)
	g.must("fd_filestat_get", file, memoryEnd-64)
	if after := snapshot(t, g.path("root")); !slices.Equal(before, after) || g.read(file) != "root/file" {
		t.Errorf("a refused call moved the file's position, or made %q of %q", after, before)
	}
}
