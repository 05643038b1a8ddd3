//go:build !linux

package runtime

func nativeSyscall(_, _, _, _, _, _, _ uintptr) int64 { return -linuxENOSYS }
