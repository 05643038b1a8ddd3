package amd64

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/ingot-wasm/ingot/codegen/obj"
	"github.com/ingot-wasm/ingot/runtime/abi"
)

// stubListings holds the code that the runtime cannot write in Go.
//
// Each line of a listing is a label, or an instruction's bytes and then its
// text, which a test checks against a disassembler. Dots in the bytes stand for
// the distance to the label or symbol that the text marks with @.
var stubListings = map[string]string{
	"_start":               entryListing,
	"runtime.enterKernel":  enterKernelListing,
	"runtime.callC":        callCListing,
	"runtime.switchStack":  switchStackListing,
	"runtime.cloneThread":  cloneThreadListing,
	"runtime.exitThread":   exitThreadListing,
	"runtime.signalReturn": signalReturnListing,
	"runtime.Protect":      protectListing,
	"runtime.Throw":        throwListing,
	"runtime.unwind":       unwindListing,
	"runtime.Move":         moveListing,
	"runtime.moveLong":     moveLongListing,
	"runtime.Fill":         fillListing,
	"runtime.enterGuest":   enterGuestListing,
	"runtime.leaveGuest":   leaveGuestListing,
	"runtime.callHost":     callHostListing,
	"runtime.callHandler":  callHandlerListing,
	"runtime.callerFrame":  callerFrameListing,
	"runtime.swapWord":     swapWordListing,
	"runtime.checkedNew":   checkedNewListing,
}

// stubMessages are what the entry stub says to a CPU below the baseline.
var stubMessages = map[string]string{
	"runtime.needsV2": "this program needs an x86-64-v2 processor (SSE4.2, POPCNT) or later\n",
	"runtime.needsV3": "this program needs an x86-64-v3 processor (AVX2, BMI2); build it with --cpu x86-64-v2 for this one\n",
}

// Stub returns the part of the runtime that has this name and is written in
// machine code, or nil if there is none.
func Stub(name string) *obj.Symbol {
	if message, ok := stubMessages[name]; ok {
		counted := append([]byte{byte(len(message))}, message...)
		return &obj.Symbol{Name: name, Section: obj.ReadOnly, Align: 1, Bytes: counted}
	}
	if name == "runtime.recovery" {
		return &obj.Symbol{Name: name, Section: obj.Zero, Align: 8, Size: 8}
	}
	listing, ok := stubListing(name)
	if !ok {
		return nil
	}
	return assembleStub(name, parseStub(listing))
}

func stubListing(name string) (string, bool) {
	if number, ok := strings.CutPrefix(name, "runtime.trap"); ok {
		if code, err := strconv.ParseUint(number, 10, 8); err == nil && code != 0 && abi.Trap(code) < abi.NumTraps {
			return fmt.Sprintf("bf%02x000000 mov edi, %#x", code, code) + trapListing, true
		}
	}
	listing, ok := stubListings[name]
	return listing, ok
}

// stubCode is a parsed listing.
type stubCode struct {
	bytes  []byte
	lines  []stubLine
	labels map[string]int
}

// stubLine is an instruction, which lies from start to end. If it has a target,
// width bytes at field hold the distance there.
type stubLine struct {
	text         string
	start, end   int
	target       string
	field, width int
}

func parseStub(listing string) stubCode {
	code := stubCode{labels: map[string]int{}}
	for source := range strings.Lines(strings.TrimSpace(listing)) {
		source, _, _ = strings.Cut(source, ";")
		digits, text, _ := strings.Cut(strings.TrimSpace(source), " ")
		if label, ok := strings.CutSuffix(digits, ":"); ok {
			code.labels[label] = len(code.bytes)
			continue
		}
		line := stubLine{text: strings.TrimSpace(text), start: len(code.bytes), end: len(code.bytes) + len(digits)/2}
		if _, target, ok := strings.Cut(line.text, "@"); ok {
			line.target, _, _ = strings.Cut(target, "]")
			line.field, line.width = line.start+strings.Index(digits, ".")/2, strings.Count(digits, ".")/2
		}
		var err error
		if code.bytes, err = hex.AppendDecode(code.bytes, []byte(strings.ReplaceAll(digits, ".", "0"))); err != nil {
			panic(fmt.Sprintf("amd64: stub line %q: %v", source, err))
		}
		code.lines = append(code.lines, line)
	}
	return code
}

func assembleStub(name string, code stubCode) *obj.Symbol {
	symbol := &obj.Symbol{Name: name, Section: obj.Text, Align: 16, Bytes: code.bytes, Unwind: stubUnwind(code)}
	if len(code.labels) > 0 {
		symbol.Align = 64 // where its branches fall in a cache line must not vary by program
	}
	for _, line := range code.lines {
		label, local := code.labels[line.target]
		switch {
		case line.target == "":
		case !local:
			target, offset, _ := strings.Cut(line.target, "+")
			addend, _ := strconv.Atoi(offset) // none is 0
			symbol.Relocs = append(symbol.Relocs, obj.Reloc{
				Target: target, Addend: int64(addend + line.field - line.end), Offset: uint32(line.field), Kind: obj.Rel32,
			})
		case line.width == 1:
			symbol.Bytes[line.field] = byte(label - line.end)
		default:
			binary.LittleEndian.PutUint32(symbol.Bytes[line.field:], uint32(label-line.end))
		}
	}
	return symbol
}
