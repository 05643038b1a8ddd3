package runtime

// Errno is a WASI error number.
type Errno uint32

// The error numbers that do not only come from Linux.
const (
	success             Errno = 0
	errnoBadFile        Errno = 8
	errnoFault          Errno = 21
	errnoInvalid        Errno = 28
	errnoIO             Errno = 29
	errnoIsDirectory    Errno = 31
	errnoLoop           Errno = 32
	errnoNameTooLong    Errno = 37
	errnoNoEntry        Errno = 44
	errnoNoMemory       Errno = 48
	errnoNotImplemented Errno = 52
	errnoNotDirectory   Errno = 54
	errnoNotSocket      Errno = 57
	errnoNotSupported   Errno = 58
	errnoPermission     Errno = 63
	errnoReadOnly       Errno = 69
	errnoIllegalSeek    Errno = 70
	errnoNotCapable     Errno = 76
)

// linuxErrors holds Linux's number for each WASI error, from 1.
const linuxErrors = "" +
	"\x07\x0d\x62\x63\x61" + // 2big acces addrinuse addrnotavail afnosupport
	"\x0b\x72\x09\x4a\x10" + // again already badf badmsg busy
	"\x7d\x0a\x67\x6f\x68" + // canceled child connaborted connrefused connreset
	"\x23\x59\x21\x7a\x11" + // deadlk destaddrreq dom dquot exist
	"\x0e\x1b\x71\x2b\x54" + // fault fbig hostunreach idrm ilseq
	"\x73\x04\x16\x05\x6a" + // inprogress intr inval io isconn
	"\x15\x28\x18\x1f\x5a" + // isdir loop mfile mlink msgsize
	"\x48\x24\x64\x66\x65" + // multihop nametoolong netdown netreset netunreach
	"\x17\x69\x13\x02\x08" + // nfile nobufs nodev noent noexec
	"\x25\x43\x0c\x2a\x5c" + // nolck nolink nomem nomsg noprotoopt
	"\x1c\x26\x6b\x14\x27" + // nospc nosys notconn notdir notempty
	"\x83\x58\x5f\x19\x06" + // notrecoverable notsock notsup notty nxio
	"\x4b\x82\x01\x20\x47" + // overflow ownerdead perm pipe proto
	"\x5d\x5b\x22\x1e\x1d" + // protonosupport prototype range rofs spipe
	"\x03\x74\x6e\x1a\x12" // srch stale timedout txtbsy xdev

// errnoOf translates the result of a system call.
func errnoOf(result int64) Errno {
	if result >= 0 {
		return success
	}
	for i := range len(linuxErrors) {
		if int64(linuxErrors[i]) == -result {
			return Errno(i + 1)
		}
	}
	return errnoIO
}
