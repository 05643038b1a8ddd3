package runtime

import gosyscall "syscall"

func nativeSyscall(number, a, b, c, d, e, f uintptr) int64 {
	result, _, err := gosyscall.Syscall6(number, a, b, c, d, e, f)
	if err != 0 {
		return -int64(err)
	}
	return int64(result)
}
