package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// profile is the state of an executable that counts what its guest does.
// docs/profiles.md has the format of the file.
var profile struct {
	header   []byte
	counters []uint64
	path     string // followed by a NUL
	name     uintptr
	// directory is not among the guest's descriptors.
	directory uintptr

	file     uintptr
	failure  int64 // the first, as a negated Linux error number
	checksum uint32
	used     int
	buffer   [16 << 10]byte
}

// StartProfile arranges for the counters to be saved at exit. The strings end in
// NUL, and path is directory joined with name.
//
// The directory is opened now, and the file later replaced by renaming, so no
// link that the guest makes can send the profile anywhere else.
func StartProfile(header, headerSize, counters, count, path, directory, name uintptr) {
	const action = "write the profile "
	profile.header, profile.counters = bytesAt(header, headerSize), unsafe.Slice((*uint64)(pointer(counters)), count)
	profile.path, profile.name = stringAt(path), name
	profile.directory = mustStart(action, profile.path, syscall3(sysOpenat, atWorkingDirectory, directory, openPath|openDirectory|openCloexec))
	var stat linuxStat
	found := syscall(sysNewfstatat, profile.directory, name, uintptr(unsafe.Pointer(&stat)), atSymlinkNoFollow, 0, 0)
	if found != -linuxENOENT {
		mustStart(action, profile.path, found)
		if stat.kind() != kindRegular {
			warnAboutProfile()
			warn("it exists, and is not a regular file\n")
			exit(abi.ExitStartup)
		}
	}
	atExit.hook = funcAddress(saveProfileAndExit)
}

// CountTarget notes the table slot of an indirect call.
func CountTarget(targets *abi.CallTargets, slot uint64) { targets.Add(slot) }

func warnAboutProfile() {
	if len(process.args) > 0 {
		warn(stringAt(process.args[0]))
		warn(": ")
	}
	warn("cannot write the profile ")
	warn(profile.path)
	warn(": ")
}

func saveProfileAndExit() {
	if saveProfile(); profile.failure != 0 {
		warnAboutProfile()
		warnError(-profile.failure)
		warn("\n")
	}
	exit(atExit.status)
}

func saveProfile() {
	var storage [32]byte
	temporary := temporaryName(storage[:])
	file := syscall(sysOpenat, profile.directory, temporary, openWriteOnly|openCreate|openExclusive|openCloexec, 0o666, 0, 0)
	if !profileStep(file) {
		return
	}
	profile.file = uintptr(file)
	writeProfile()
	profileStep(closeHost(profile.file))
	if profile.failure != 0 || !profileStep(syscall(sysRenameat, profile.directory, temporary, profile.directory, profile.name, 0, 0)) {
		syscall3(sysUnlinkat, profile.directory, temporary, 0)
	}
}

// profileStep reports whether a system call worked, and keeps the first failure.
func profileStep(result int64) bool {
	if result < 0 && profile.failure == 0 {
		profile.failure = result
	}
	return result >= 0
}

// temporaryName fills zeroed storage with a name that no other run is using.
func temporaryName(storage []byte) uintptr {
	const prefix = ".ingot-"
	var random [8]byte
	profileStep(syscall3(sysGetrandom, addressOf(random[:]), uintptr(len(random)), 0))
	Move(addressOf(storage), addressOfString(prefix), uintptr(len(prefix)))
	for i := range 2 * len(random) {
		storage[len(prefix)+i] = 'a' + random[i/2]>>(i%2*4)&15
	}
	return addressOf(storage)
}

func writeProfile() {
	profile.checksum = ^uint32(0)
	for _, b := range profile.header {
		putProfileByte(b)
	}
	skipped := uint64(0)
	for _, count := range profile.counters {
		if count == 0 {
			skipped++
			continue
		}
		putProfileNumber(skipped)
		putProfileNumber(count)
		skipped = 0
	}
	checksum := ^profile.checksum
	for i := range 4 {
		putProfileByte(byte(checksum >> (8 * i)))
	}
	flushProfile()
}

func putProfileNumber(n uint64) {
	for ; n >= 0x80; n >>= 7 {
		putProfileByte(byte(n) | 0x80)
	}
	putProfileByte(byte(n))
}

func putProfileByte(b byte) {
	const reversedPolynomial = 0xedb88320 // of CRC-32
	profile.checksum ^= uint32(b)
	for range 8 {
		profile.checksum = profile.checksum>>1 ^ profile.checksum&1*reversedPolynomial
	}
	if profile.used == len(profile.buffer) {
		flushProfile()
	}
	profile.buffer[profile.used] = b
	profile.used++
}

func flushProfile() {
	for rest := profile.buffer[:profile.used]; len(rest) > 0; {
		written := syscall3(sysWrite, profile.file, addressOf(rest), uintptr(len(rest)))
		if !profileStep(written) {
			break
		}
		rest = rest[written:]
	}
	profile.used = 0
}
