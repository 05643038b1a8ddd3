//go:build arm64

package runtime

// System call numbers.
const (
	sysAccept4       = 242
	sysClockGetres   = 114
	sysClockGettime  = 113
	sysClose         = 57
	sysExitGroup     = 94
	sysFadvise64     = 223
	sysFallocate     = 47
	sysFcntl         = 25
	sysFdatasync     = 83
	sysFstat         = 80
	sysFsync         = 82
	sysFtruncate     = 46
	sysFutex         = 98
	sysGetdents64    = 61
	sysGetpid        = 172
	sysGetrandom     = 278
	sysGetsockopt    = 209
	sysIoctl         = 29
	sysKill          = 129
	sysLinkat        = 37
	sysLseek         = 62
	sysMadvise       = 233
	sysMkdirat       = 34
	sysMmap          = 222
	sysMprotect      = 226
	sysMremap        = 216
	sysMunmap        = 215
	sysNewfstatat    = 79
	sysOpenat        = 56
	sysPpoll         = 73
	sysPrctl         = 167
	sysPreadv        = 69
	sysPwritev       = 70
	sysRead          = 63
	sysReadlinkat    = 78
	sysReadv         = 65
	sysRecvmsg       = 212
	sysRenameat      = 38
	sysRtSigaction   = 134
	sysRtSigprocmask = 135
	sysSchedYield    = 124
	sysSetitimer     = 103
	sysShutdown      = 210
	sysSigaltstack   = 132
	sysSymlinkat     = 36
	sysTgkill        = 131
	sysUnlinkat      = 35
	sysUtimensat     = 88
	sysWrite         = 64
	sysWritev        = 66
)

// The flags of openat that differ between targets.
const (
	openDirectory = 0x4000
	openNoFollow  = 0x8000
)

// vdsoClockGettime is the kernel's name for its user-space clock_gettime.
const vdsoClockGettime = "__kernel_clock_gettime"

// linuxStat is the kernel's struct stat.
type linuxStat struct {
	dev, ino            uint64
	mode, nlink         uint32
	_                   [24]byte
	size                uint64
	_                   [16]byte
	atime, mtime, ctime timespec
	_                   [8]byte
}

// signalContext is the start of the kernel's struct ucontext.
type signalContext struct {
	_    [416]byte
	fp   uintptr
	link uintptr
	sp   uintptr
	pc   uintptr
}

func (c *signalContext) read(r *registers) { r.pc, r.sp, r.fp, r.link = c.pc, c.sp, c.fp, c.link }

// prepareThread sets the registers that generated code relies on: here, none.
func prepareThread() int64 { return 0 }
