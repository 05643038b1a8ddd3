package runtime

import "unsafe"

// pointer converts an address. No collector manages the memory of an output,
// so addresses and pointers are the same thing.
func pointer(address uintptr) unsafe.Pointer {
	return unsafe.Add(nil, address)
}

func bytesAt(address, n uintptr) []byte {
	return unsafe.Slice((*byte)(pointer(address)), n)
}

func wordsAt(address, n uintptr) []uintptr {
	return unsafe.Slice((*uintptr)(pointer(address)), n)
}

func addressOf(p []byte) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(p)))
}

func addressOfString(s string) uintptr {
	return uintptr(unsafe.Pointer(unsafe.StringData(s)))
}

// stringAt is the NUL-terminated string at an address, without the NUL.
func stringAt(address uintptr) string {
	n := uintptr(0)
	for *(*byte)(pointer(address + n)) != 0 {
		n++
	}
	return unsafe.String((*byte)(pointer(address)), n)
}

// afterString is the address that follows a NUL-terminated string.
func afterString(address uintptr) uintptr {
	return address + uintptr(len(stringAt(address))) + 1
}

// relative resolves a field that holds an address relative to its own.
func relative(field *int32) uintptr {
	return uintptr(unsafe.Pointer(field)) + uintptr(*field)
}

// alignUp rounds n up to a multiple of a power of two.
func alignUp(n, unit uintptr) uintptr {
	return (n + unit - 1) &^ (unit - 1)
}

// equalStrings is what compiled comparisons of strings call.
func equalStrings(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}
