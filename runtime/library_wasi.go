package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// libraryGrants is C's PREFIX_wasi.
type libraryGrants struct {
	args, env uintptr // of strings, up to a null pointer
	dirs      *libraryDir
	dirCount  uintptr
	stdio     *[3]int32
}

// libraryDir is C's PREFIX_dir.
type libraryDir struct {
	host, guest uintptr
	readOnly    int32
}

func (g *libraryGrants) directories() []libraryDir { return unsafe.Slice(g.dirs, g.dirCount) }

// name is the address of what the guest calls the directory.
func (d *libraryDir) name() uintptr {
	name := d.guest
	if name == 0 {
		name = d.host
	}
	// As in an executable: Go's guests find nothing in ".".
	if name == 0 || stringAt(name) == "." {
		return addressOfString("/\x00")
	}
	return name
}

// listAt returns the pointers that precede a null one. The list may be null itself.
func listAt(address uintptr) []uintptr {
	n := uintptr(0)
	for address != 0 && wordsAt(address, n+1)[n] != 0 {
		n++
	}
	return wordsAt(address, n)
}

// systemSize is what openSystem needs: a System, and a copy of every string.
func systemSize(imports *libraryImports) uintptr {
	size := unsafe.Sizeof(System{})
	if imports == nil {
		return size
	}
	args, env, dirs := listAt(imports.grants.args), listAt(imports.grants.env), imports.grants.directories()
	size += uintptr(len(args)+len(env))*unsafe.Sizeof(size) + uintptr(totalSize(args)+totalSize(env))
	for i := range dirs {
		size += uintptr(len(stringAt(dirs[i].name()))) + 1
	}
	return size
}

// arena hands out memory that was measured beforehand.
type arena struct{ next uintptr }

func (a *arena) take(size uintptr) uintptr {
	a.next += size
	return a.next - size
}

func (a *arena) copyString(text uintptr) uintptr {
	size := afterString(text) - text
	to := a.take(size)
	Move(to, text, size)
	return to
}

// openSystem gives an instance its grants, and keeps no pointer to them.
func openSystem(m *abi.Library, imports *libraryImports) abi.Trap {
	var none libraryGrants
	grants := &none
	if imports != nil {
		grants = &imports.grants
	}
	room := arena{uintptr(unsafe.Pointer(m)) + uintptr(libraryInfo.InstanceSize)}
	m.System = room.take(unsafe.Sizeof(System{}))
	s := (*System)(pointer(m.System))
	if libraryInfo.WASIMemory != 0 {
		s.memory = (*abi.Memory)(inLibrary(m, libraryInfo.WASIMemory))
	}

	args, env := listAt(grants.args), listAt(grants.env)
	count := uintptr(len(args) + len(env))
	texts := wordsAt(room.take(count*unsafe.Sizeof(count)), count)
	s.args, s.env = texts[:len(args)], texts[len(args):]
	for i, text := range args {
		s.args[i] = room.copyString(text)
	}
	for i, text := range env {
		s.env[i] = room.copyString(text)
	}

	for i := range 3 {
		host := int32(-1)
		if grants.stdio != nil {
			host = grants.stdio[i]
		}
		if !s.grantStream(host) {
			return abi.CodeBadGrant
		}
	}
	dirs := grants.directories()
	for i := range dirs {
		d := s.adopt(syscall3(sysOpenat, atWorkingDirectory, dirs[i].host, openDirectory|openCloexec), directoryRights)
		if d == nil {
			return abi.CodeBadGrant
		}
		d.inheriting, d.preopen = directoryRights|fileRights, stringAt(room.copyString(dirs[i].name()))
		d.readOnly = dirs[i].readOnly != 0
	}
	return 0
}

// grantStream adds a duplicate of a descriptor, so that the guest cannot close the
// host's own. For a negative one it adds /dev/null.
func (s *System) grantStream(host int32) bool {
	if host < 0 {
		return s.adopt(syscall3(sysOpenat, atWorkingDirectory, addressOfString("/dev/null\x00"), openReadWrite|openCloexec), fileRights) != nil
	}
	const duplicateCloexec = 1030
	flags := syscall3(sysFcntl, uintptr(host), fcntlGetFlags, 0)
	d := s.adopt(syscall3(sysFcntl, uintptr(host), duplicateCloexec, stderr+1), streamRights(flags))
	if d != nil && flags&openAppend != 0 {
		d.flags = flagAppend
	}
	return d != nil
}

// adopt adds the descriptor that a system call returned, or returns nil.
func (s *System) adopt(host int64, allowed rights) *descriptor {
	if host < 0 {
		return nil
	}
	fd := s.add(int32(host), allowed)
	if fd < 0 {
		closeHost(uintptr(host))
		return nil
	}
	return &s.descriptors[fd]
}

func closeSystem(m *abi.Library) {
	s := (*System)(pointer(m.System))
	for i := range s.descriptors {
		if d := &s.descriptors[i]; d.open {
			d.release()
		}
	}
	s.storage.release()
	s.scratch.release()
}

// libraryProcExit stands in for WasiProcExit.
func libraryProcExit(_ *System, status uint32) {
	m := libraryOf(callerFrame())
	m.ExitStatus = status
	leaveGuest(m, abi.CodeExit)
}

// libraryExitStatus is PREFIX_exit_status.
func libraryExitStatus(m *abi.Library) uint32 { return m.ExitStatus }

// libraryAuxiliaryValue stands in for auxiliaryValue. Before Linux 6.4 it finds
// nothing, and clocks are read by a system call.
func libraryAuxiliaryValue(kind uintptr) uintptr {
	const getAuxiliaryVector = 0x41555856 // PR_GET_AUXV
	var pairs [64][2]uintptr
	syscall(sysPrctl, getAuxiliaryVector, uintptr(unsafe.Pointer(&pairs)), unsafe.Sizeof(pairs), 0, 0, 0)
	for i := range pairs {
		if pairs[i][0] == kind {
			return pairs[i][1]
		}
	}
	return 0
}
