package runtime

import "unsafe"

// setEnvironment takes count strings from text and, if asked, those of the
// process that they do not override.
func (s *System) setEnvironment(text, count uintptr, inherit bool) {
	if count == 0 && !inherit {
		return
	}
	room := count + uintptr(len(process.env)) + 1
	env := wordsAt(mustStart("allocate the environment", "", mapMemory(0, room*unsafe.Sizeof(text), protReadWrite, 0)), room)
	own := env[:count]
	for i := range own {
		own[i], text = text, afterString(text)
	}
	for _, variable := range process.env {
		if inherit && !defines(own, variableName(variable)) {
			env[count] = variable
			count++
		}
	}
	s.env = env[:count]
}

func variableName(variable uintptr) string {
	text, n := stringAt(variable), 0
	for n < len(text) && text[n] != '=' {
		n++
	}
	return text[:n]
}

func defines(env []uintptr, name string) bool {
	for _, variable := range env {
		if variableName(variable) == name {
			return true
		}
	}
	return false
}

// totalSize counts the bytes of strings, with their NULs.
func totalSize(list []uintptr) uint64 {
	total := uint64(0)
	for _, text := range list {
		total += uint64(afterString(text) - text)
	}
	return total
}

func (s *System) measureStrings(list []uintptr, countOut, sizeOut uint32) Errno {
	count, size := s.span(countOut, 4), s.span(sizeOut, 4)
	if count == 0 || size == 0 {
		return errnoFault
	}
	put32(count, uint32(len(list)))
	put32(size, uint32(totalSize(list)))
	return success
}

func (s *System) copyStrings(list []uintptr, pointersOut, textOut uint32) Errno {
	pointers, to := s.span(pointersOut, 4*uint64(len(list))), s.span(textOut, totalSize(list))
	if pointers == 0 || to == 0 {
		return errnoFault
	}
	for _, text := range list {
		size := afterString(text) - text
		put32(pointers, uint32(to-s.memory.Base))
		Move(to, text, size)
		pointers, to = pointers+4, to+size
	}
	return success
}

// WasiArgsSizesGet gives the number of arguments and their size.
func WasiArgsSizesGet(s *System, countOut, sizeOut uint32) Errno {
	return s.measureStrings(s.args, countOut, sizeOut)
}

// WasiArgsGet gives the arguments, of which the first is the executable's name.
func WasiArgsGet(s *System, pointersOut, textOut uint32) Errno {
	return s.copyStrings(s.args, pointersOut, textOut)
}

// WasiEnvironSizesGet gives the number of environment variables and their size.
func WasiEnvironSizesGet(s *System, countOut, sizeOut uint32) Errno {
	return s.measureStrings(s.env, countOut, sizeOut)
}

// WasiEnvironGet gives the environment variables.
func WasiEnvironGet(s *System, pointersOut, textOut uint32) Errno {
	return s.copyStrings(s.env, pointersOut, textOut)
}

// WasiProcExit ends the process. Linux keeps the low 8 bits of the status.
func WasiProcExit(_ *System, status uint32) { finish(int(status)) }

// WasiProcRaise is refused: WASI has withdrawn it, and has no signal handlers.
func WasiProcRaise(_ *System, _ uint32) Errno { return errnoNotImplemented }

// WasiSchedYield lets other processes run.
func WasiSchedYield(_ *System) Errno { return errnoOf(syscall3(sysSchedYield, 0, 0, 0)) }

// WasiRandomGet fills a buffer with random bytes.
func WasiRandomGet(s *System, buffer, size uint32) Errno {
	to := s.span(buffer, uint64(size))
	if to == 0 {
		return errnoFault
	}
	rest := bytesAt(to, uintptr(size))
	if s.replaying {
		s.replay.Random(rest)
		return success
	}
	for len(rest) > 0 {
		n := syscall3(sysGetrandom, addressOf(rest), uintptr(len(rest)), 0)
		if n < 0 {
			return errnoOf(n)
		}
		rest = rest[n:]
	}
	return success
}
