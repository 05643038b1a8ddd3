package elf

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/ingot-wasm/ingot/codegen/obj"
)

const (
	// callReach is how far an AArch64 call or jump can go, either way.
	callReach = 128 << 20
	// maxGroupSize bounds the code that shares one island of veneers, and so one
	// function. The rest of a call's reach is left to the island.
	maxGroupSize = 96 << 20
)

// FuncSizeError reports a function too long for its own jumps and calls.
type FuncSizeError struct {
	Name        string
	Size, Limit uint64
}

func (e *FuncSizeError) Error() string {
	return fmt.Sprintf("function %q takes %d bytes of code, over the limit of %d", e.Name, e.Size, e.Limit)
}

func isShortCall(k obj.RelocKind) bool { return k == obj.Call26 || k == obj.Jump26 }

func inCallReach(distance int64) bool { return -callReach <= distance && distance < callReach }

// islands lets calls go further than an instruction reaches. The code is cut into
// groups, each followed by a veneer for everything outside it that it calls.
type islands struct {
	symbols []*obj.Symbol
	groupOf map[string]int
}

func veneerName(group int, target string) string { return fmt.Sprintf("%s.veneer%d", target, group) }

// paddedSize is the most room that aligning and placing s can take.
func paddedSize(s *obj.Symbol) uint64 {
	return sizeOf(s) + max(uint64(s.Align), machines[obj.ARM64].minAlign)
}

// shortCallCode returns the size of the code in o whose calls have a limited reach.
func shortCallCode(o *obj.Object) (total uint64, err error) {
	for _, s := range o.Symbols {
		if s.Section == obj.Text && o.Machine == obj.ARM64 {
			if sizeOf(s) > maxGroupSize {
				return 0, &FuncSizeError{Name: cmp.Or(s.Label, s.Name), Size: sizeOf(s), Limit: maxGroupSize}
			}
			total += paddedSize(s)
		}
	}
	return total, nil
}

// addIslands returns the symbols of o, with islands if its code is too long to do without.
func addIslands(o *obj.Object) (*islands, error) {
	total, err := shortCallCode(o)
	if err != nil {
		return nil, err
	}
	if total < callReach {
		return &islands{symbols: o.Symbols}, nil
	}
	is := &islands{groupOf: map[string]int{}}
	group, start, size := 0, 0, uint64(0)
	for i, s := range o.Symbols {
		if s.Section != obj.Text {
			continue
		}
		if size += paddedSize(s); size > maxGroupSize {
			is.addGroup(group, o.Symbols[start:i])
			group, start, size = group+1, i, paddedSize(s)
		}
		is.groupOf[s.Name] = group
	}
	is.addGroup(group, o.Symbols[start:])
	return is, nil
}

func (is *islands) addGroup(group int, members []*obj.Symbol) {
	is.symbols = append(is.symbols, members...)
	served := map[string]bool{}
	for _, s := range members {
		served[s.Name] = true
	}
	for _, s := range members {
		for _, r := range s.Relocs {
			if isShortCall(r.Kind) && !served[r.Target] {
				served[r.Target] = true
				is.symbols = append(is.symbols, veneer(veneerName(group, r.Target), r.Target))
			}
		}
	}
}

// veneer jumps to its target through x16, which every call may overwrite.
func veneer(name, target string) *obj.Symbol {
	const adrp, add, br = 0x90000010, 0x91000210, 0xd61f0200
	var code []byte
	for _, word := range [...]uint32{adrp, add, br} {
		code = binary.LittleEndian.AppendUint32(code, word)
	}
	return &obj.Symbol{Name: name, Section: obj.Text, Align: 4, Bytes: code, Relocs: []obj.Reloc{
		{Target: target, Kind: obj.Page21},
		{Target: target, Kind: obj.Low12, Offset: 4},
	}}
}
