//go:build !arm64

package runtime

import "github.com/ingot-wasm/ingot/runtime/abi"

// System call numbers.
const (
	sysAccept4       = 288
	sysArchPrctl     = 158
	sysClockGetres   = 229
	sysClockGettime  = 228
	sysClose         = 3
	sysExitGroup     = 231
	sysFadvise64     = 221
	sysFallocate     = 285
	sysFcntl         = 72
	sysFdatasync     = 75
	sysFstat         = 5
	sysFsync         = 74
	sysFtruncate     = 77
	sysFutex         = 202
	sysGetdents64    = 217
	sysGetpid        = 39
	sysGetrandom     = 318
	sysGetsockopt    = 55
	sysIoctl         = 16
	sysKill          = 62
	sysLinkat        = 265
	sysLseek         = 8
	sysMadvise       = 28
	sysMkdirat       = 258
	sysMmap          = 9
	sysMprotect      = 10
	sysMremap        = 25
	sysMunmap        = 11
	sysNewfstatat    = 262
	sysOpenat        = 257
	sysPpoll         = 271
	sysPrctl         = 157
	sysPreadv        = 295
	sysPwritev       = 296
	sysRead          = 0
	sysReadlinkat    = 267
	sysReadv         = 19
	sysRecvmsg       = 47
	sysRenameat      = 264
	sysRtSigaction   = 13
	sysRtSigprocmask = 14
	sysSchedYield    = 24
	sysSetitimer     = 38
	sysShutdown      = 48
	sysSigaltstack   = 131
	sysSymlinkat     = 266
	sysTgkill        = 234
	sysUnlinkat      = 263
	sysUtimensat     = 280
	sysWrite         = 1
	sysWritev        = 20
)

// The flags of openat that differ between targets.
const (
	openDirectory = 0x10000
	openNoFollow  = 0x20000
)

// vdsoClockGettime is the kernel's name for its user-space clock_gettime.
const vdsoClockGettime = "__vdso_clock_gettime"

// linuxStat is the kernel's struct stat.
type linuxStat struct {
	dev, ino            uint64
	nlink, _            uint32
	mode                uint32
	_                   [20]byte
	size                uint64
	_                   [16]byte
	atime, mtime, ctime timespec
	_                   [24]byte
}

// signalContext is the start of the kernel's struct ucontext.
type signalContext struct {
	_  [120]byte
	fp uintptr
	_  [32]byte
	sp uintptr
	pc uintptr
}

func (c *signalContext) read(r *registers) { r.pc, r.sp, r.fp = c.pc, c.sp, c.fp }

// prepareThread sets the registers that generated code relies on.
func prepareThread() int64 {
	const setGS = 0x1001
	return syscall3(sysArchPrctl, setGS, abi.FixedMemoryBase, 0)
}
