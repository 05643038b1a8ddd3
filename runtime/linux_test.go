//go:build linux && (amd64 || arm64)

package runtime

import (
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These tests check the host's target. To check the other, set GOARCH and pass
// -exec with its qemu.

func TestConstantsAndLayoutsAreLinuxs(t *testing.T) {
	var ours linuxStat
	var theirs unix.Stat_t
	for i, pair := range [][2]uintptr{
		{openDirectory, unix.O_DIRECTORY}, {openNoFollow, unix.O_NOFOLLOW}, {openPath, unix.O_PATH},
		{openWriteOnly, unix.O_WRONLY}, {openReadWrite, unix.O_RDWR}, {openCreate, unix.O_CREAT},
		{openExclusive, unix.O_EXCL}, {openNoCtty, unix.O_NOCTTY}, {openTruncate, unix.O_TRUNC},
		{openAppend, unix.O_APPEND}, {openNonblock, unix.O_NONBLOCK}, {openDataSync, unix.O_DSYNC},
		{openSync, unix.O_SYNC}, {openCloexec, unix.O_CLOEXEC},
		{atSymlinkNoFollow, unix.AT_SYMLINK_NOFOLLOW}, {atRemoveDirectory, unix.AT_REMOVEDIR},
		{mapPrivateZeroed, unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE},
		{mapStack, unix.MAP_STACK}, {mapFixedNoReplace, unix.MAP_FIXED_NOREPLACE},
		{adviseHugePages, unix.MADV_HUGEPAGE}, {adviseCollapse, unix.MADV_COLLAPSE},
		{unsafe.Sizeof(ours), unsafe.Sizeof(theirs)},
		{unsafe.Offsetof(ours.ino), unsafe.Offsetof(theirs.Ino)},
		{unsafe.Offsetof(ours.mode), unsafe.Offsetof(theirs.Mode)},
		{unsafe.Offsetof(ours.nlink), unsafe.Offsetof(theirs.Nlink)},
		{unsafe.Offsetof(ours.size), unsafe.Offsetof(theirs.Size)},
		{unsafe.Offsetof(ours.atime), unsafe.Offsetof(theirs.Atim)},
		{unsafe.Offsetof(linuxDirent{}.name), unsafe.Offsetof(unix.Dirent{}.Name)},
		{maxLinuxDirent, unsafe.Sizeof(unix.Dirent{})},
		{unsafe.Sizeof(linuxMessage{}), unsafe.Sizeof(unix.Msghdr{})},
		{unsafe.Offsetof(linuxMessage{}.flags), unsafe.Offsetof(unix.Msghdr{}.Flags)},
	} {
		if pair[0] != pair[1] {
			t.Errorf("pair %d: ours is %#x, Linux's %#x", i, pair[0], pair[1])
		}
	}
}

func TestErrorsTranslateByName(t *testing.T) {
	inWASIOrder := strings.Fields(`2BIG ACCES ADDRINUSE ADDRNOTAVAIL AFNOSUPPORT AGAIN ALREADY BADF BADMSG BUSY
		CANCELED CHILD CONNABORTED CONNREFUSED CONNRESET DEADLK DESTADDRREQ DOM DQUOT EXIST FAULT FBIG HOSTUNREACH
		IDRM ILSEQ INPROGRESS INTR INVAL IO ISCONN ISDIR LOOP MFILE MLINK MSGSIZE MULTIHOP NAMETOOLONG NETDOWN
		NETRESET NETUNREACH NFILE NOBUFS NODEV NOENT NOEXEC NOLCK NOLINK NOMEM NOMSG NOPROTOOPT NOSPC NOSYS NOTCONN
		NOTDIR NOTEMPTY NOTRECOVERABLE NOTSOCK NOTSUP NOTTY NXIO OVERFLOW OWNERDEAD PERM PIPE PROTO PROTONOSUPPORT
		PROTOTYPE RANGE ROFS SPIPE SRCH STALE TIMEDOUT TXTBSY XDEV`)
	want := map[string]Errno{}
	for i, name := range inWASIOrder {
		want["E"+name] = Errno(i + 1)
	}
	for number := unix.Errno(1); number <= unix.EHWPOISON; number++ {
		expected, ok := want[unix.ErrnoName(number)]
		if !ok {
			expected = errnoIO
		}
		if got := errnoOf(-int64(number)); got != expected {
			t.Errorf("%s is %d, want %d", unix.ErrnoName(number), got, expected)
		}
	}
}
