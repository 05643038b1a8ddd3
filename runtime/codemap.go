package runtime

import (
	"unsafe"

	"github.com/ingot-wasm/ingot/runtime/abi"
)

// cursor reads a record of the code map.
type cursor struct{ next uintptr }

func (c *cursor) number() (n uint32) {
	for shift := uint32(0); ; shift += 7 {
		b := *(*byte)(pointer(c.next))
		c.next++
		if n |= uint32(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func (c *cursor) skip(numbers uint32) {
	for range numbers {
		c.number()
	}
}

// findCode returns the flags of the code at pc, and how far into its function
// that is. It leaves c after the flags, or at 0 if the code is not ours.
func (c *cursor) findCode(pc uintptr) (flags, offset uint32) {
	table := uintptr(unsafe.Pointer(&codeMap))
	entries := unsafe.Slice((*abi.CodeEntry)(pointer(table+unsafe.Sizeof(codeMap))), codeMap.Count)
	low, high := 0, len(entries)
	for low < high {
		if middle := (low + high) >> 1; relative(&entries[middle].Start) <= pc {
			low = middle + 1
		} else {
			high = middle
		}
	}
	// The last entry marks the end.
	if c.next = 0; low == 0 || low == len(entries) {
		return 0, 0
	}
	entry := &entries[low-1]
	c.next = table + uintptr(entry.Record)
	return c.number(), uint32(pc - relative(&entry.Start))
}

func codeIs(flag uint32, pc uintptr) bool {
	var c cursor
	flags, _ := c.findCode(pc)
	return flags&flag != 0
}

// returnRule says where the code at pc has its return address. The only code that
// is not ours is the kernel's clock, which keeps frame records.
func returnRule(pc uintptr) uint32 {
	var c cursor
	rule, start := uint32(abi.ReturnInFrame), uint32(0)
	if _, offset := c.findCode(pc); c.next != 0 {
		for range c.number() {
			if start += c.number(); start > offset {
				break
			}
			rule = c.number()
		}
	}
	return rule
}

// place is a line of one of a function's frames.
type place struct {
	strings, frames   uintptr // in the function's record
	frame, file, line uint32
}

// find sets p to the innermost place of pc, whose code must have abi.CodeNamed.
func (p *place) find(pc uintptr) {
	const numbersInRule = 2
	var c cursor
	_, offset := c.findCode(pc)
	c.skip(numbersInRule * c.number())
	count := uintptr(c.number())
	p.strings = c.next
	c.next += count * unsafe.Sizeof(uint32(0))
	frames := c.number()
	p.frames = c.next
	c.skip(numbersInFrame * frames)

	p.frame, p.file, p.line = 0, 0, 0
	start := uint32(0)
	for range c.number() {
		step := c.number()
		if start += step >> 1; start > offset {
			break
		}
		if step&1 != 0 {
			p.frame = c.number()
			p.file = c.number()
		}
		change := c.number()
		p.line += change>>1 ^ -(change & 1)
	}
}

const numbersInFrame = 4

// leave moves p to the call that its frame was inlined at, and returns the name of
// the frame that it left.
func (p *place) leave() string {
	c := cursor{p.frames}
	c.skip(numbersInFrame * p.frame)
	name := c.number()
	p.frame = c.number()
	p.file = c.number()
	p.line = c.number()
	return p.text(name)
}

func (p *place) text(number uint32) string {
	offset := *(*uint32)(pointer(p.strings + uintptr(number-1)*unsafe.Sizeof(number)))
	return stringAt(uintptr(unsafe.Pointer(&codeMap)) + uintptr(offset))
}
