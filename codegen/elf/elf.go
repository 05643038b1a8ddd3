// Package elf writes object code as 64-bit little-endian ELF: linked into a
// static executable by [Link], or left for another linker by [Relocatable].
//
// It is a compiler internal, not an offered API: it may change in any release.
package elf

import (
	"debug/elf"
	"fmt"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

// machine is what ELF needs to know about an instruction set.
type machine struct {
	id elf.Machine
	// trap fills the gaps between functions. Executing a run of it faults.
	trap byte
	// relocs gives the ELF type of each kind of reference.
	relocs map[obj.RelocKind]uint32
	// importRel32 replaces Rel32's type where the target is a function of
	// another object, which may turn out to be in a shared library.
	importRel32 uint32
	// offset32 is the type of obj.Offset32, which only debugging sections use.
	offset32 uint32
	// minAlign is what every symbol is aligned to, so that code can scale the
	// offset of any access without knowing the symbol.
	minAlign uint64
}

var machines = map[obj.Machine]*machine{
	obj.AMD64: {
		id:   elf.EM_X86_64,
		trap: 0xcc, // int3
		relocs: map[obj.RelocKind]uint32{
			obj.Abs64: uint32(elf.R_X86_64_64),
			obj.Abs32: uint32(elf.R_X86_64_32S),
			obj.Rel32: uint32(elf.R_X86_64_PC32),
		},
		minAlign:    1,
		importRel32: uint32(elf.R_X86_64_PLT32),
		offset32:    uint32(elf.R_X86_64_32),
	},
	obj.ARM64: {
		id:   elf.EM_AARCH64,
		trap: 0x00, // udf #0
		relocs: map[obj.RelocKind]uint32{
			obj.Abs64: uint32(elf.R_AARCH64_ABS64),
			obj.Abs32: uint32(elf.R_AARCH64_ABS32),
			obj.Rel32: uint32(elf.R_AARCH64_PREL32),

			obj.Call26:         uint32(elf.R_AARCH64_CALL26),
			obj.Jump26:         uint32(elf.R_AARCH64_JUMP26),
			obj.Page21:         uint32(elf.R_AARCH64_ADR_PREL_PG_HI21),
			obj.Low12:          uint32(elf.R_AARCH64_ADD_ABS_LO12_NC),
			obj.Low12Access8:   uint32(elf.R_AARCH64_LDST8_ABS_LO12_NC),
			obj.Low12Access16:  uint32(elf.R_AARCH64_LDST16_ABS_LO12_NC),
			obj.Low12Access32:  uint32(elf.R_AARCH64_LDST32_ABS_LO12_NC),
			obj.Low12Access64:  uint32(elf.R_AARCH64_LDST64_ABS_LO12_NC),
			obj.Low12Access128: uint32(elf.R_AARCH64_LDST128_ABS_LO12_NC),
		},
		minAlign:    16,
		importRel32: uint32(elf.R_AARCH64_PREL32),
		offset32:    uint32(elf.R_AARCH64_ABS32),
	},
}

func lookupMachine(id obj.Machine) (*machine, error) {
	m, ok := machines[id]
	if !ok {
		return nil, fmt.Errorf("no ELF description of machine %d", id)
	}
	return m, nil
}

const sectionCount = obj.Zero + 1

// sectionKinds describes each obj.Section.
var sectionKinds = [sectionCount]struct {
	name       string
	typ        elf.SectionType
	flags      elf.SectionFlag
	protection elf.ProgFlag
	symbolType elf.SymType
}{
	obj.Text:     {".text", elf.SHT_PROGBITS, elf.SHF_ALLOC | elf.SHF_EXECINSTR, elf.PF_R | elf.PF_X, elf.STT_FUNC},
	obj.ReadOnly: {".rodata", elf.SHT_PROGBITS, elf.SHF_ALLOC, elf.PF_R, elf.STT_OBJECT},
	obj.Data:     {".data", elf.SHT_PROGBITS, elf.SHF_ALLOC | elf.SHF_WRITE, elf.PF_R | elf.PF_W, elf.STT_OBJECT},
	obj.Zero:     {".bss", elf.SHT_NOBITS, elf.SHF_ALLOC | elf.SHF_WRITE, elf.PF_R | elf.PF_W, elf.STT_OBJECT},
}

// headerIndex is the place of s among the section headers, which start with a
// null entry.
func headerIndex(s obj.Section) uint16 { return uint16(s) + 1 }

// The sizes of ELF64 records.
const (
	fileHeaderSize    = 64
	programHeaderSize = 56
	sectionHeaderSize = 64
	symbolSize        = 24
	relocSize         = 24
)
