package wasm

import (
	"fmt"
	"unicode/utf8"
)

// cursor reads the binary format's primitives. Its first error sticks: from
// then on it is at its end and every read gives zero, so that callers need to
// check only before they trust a value.
type cursor struct {
	data []byte
	pos  int
	base uint32 // offset of data[0] in the module
	err  *Error
	featureGate
}

func (c *cursor) offset() uint32 { return c.base + uint32(c.pos) }
func (c *cursor) left() int      { return len(c.data) - c.pos }

func (c *cursor) fail(offset uint32, err *Error) {
	if c.err == nil {
		err.Offset = offset
		c.err = err
	}
	c.pos = len(c.data)
}

func (c *cursor) malformed(offset uint32, format string, args ...any) {
	if c.err == nil {
		c.fail(offset, &Error{Kind: Malformed, Message: fmt.Sprintf(format, args...)})
	}
}

// needs refuses a construct that only an extension gives a meaning to.
func (c *cursor) needs(offset uint32, feature Features, what string) {
	c.fail(offset, FeatureError(Malformed, feature, what))
}

// require refuses what, a construct at offset, unless its feature is enabled.
func (c *cursor) require(offset uint32, feature Features, what string) {
	if !c.allows(feature) {
		c.needs(offset, feature, what)
	}
}

func (c *cursor) unexpectedEnd() { c.malformed(c.offset(), "unexpected end of section or function") }

func (c *cursor) byte() byte {
	if c.pos >= len(c.data) {
		c.unexpectedEnd()
		return 0
	}
	c.pos++
	return c.data[c.pos-1]
}

// peek returns the next byte without taking it, or zero at the end.
func (c *cursor) peek() byte {
	if c.pos >= len(c.data) {
		return 0
	}
	return c.data[c.pos]
}

// bytes returns the next n bytes, or nil if there are fewer.
func (c *cursor) bytes(n uint32) []byte {
	if uint64(n) > uint64(c.left()) {
		c.malformed(c.offset(), "unexpected end of section or function: %d bytes left, want %d", c.left(), n)
		return nil
	}
	start := c.pos
	c.pos += int(n)
	return c.data[start:c.pos:c.pos]
}

// fixed reads a little-endian number of n bytes.
func (c *cursor) fixed(n uint32) (value uint64) {
	for i, b := range c.bytes(n) {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func (c *cursor) u32() uint32 {
	if c.pos < len(c.data) && c.data[c.pos] < 0x80 {
		c.pos++
		return uint32(c.data[c.pos-1])
	}
	return uint32(c.leb(32, false))
}

// size reads a limit or an offset. With 64-bit memories enabled each has 64
// bits, and it is for the validator to hold those of a 32-bit memory to less.
func (c *cursor) size() uint64 {
	if c.pos < len(c.data) && c.data[c.pos] < 0x80 {
		c.pos++
		return uint64(c.data[c.pos-1])
	}
	if c.enabled(Memory64) {
		return c.leb(64, false)
	}
	return c.leb(32, false)
}

// leb reads a LEB128 number of the given width, sign-extended if signed.
// Padding is allowed up to the number of bytes that the width can need.
func (c *cursor) leb(bits uint, signed bool) (value uint64) {
	shift := uint(0)
	for i, b := range c.data[c.pos:] {
		value |= uint64(b&0x7f) << (shift & 63)
		if shift += 7; shift >= bits {
			if !c.endsNumber(b, bits, signed) {
				return 0
			}
		} else if b >= 0x80 {
			continue
		}
		if c.pos += i + 1; signed && b&0x40 != 0 {
			value |= ^uint64(0) << shift
		}
		return value
	}
	c.pos = len(c.data)
	c.unexpectedEnd()
	return 0
}

// endsNumber checks the last byte that the number at the cursor can have.
func (c *cursor) endsNumber(b byte, bits uint, signed bool) bool {
	used := (bits-1)%7 + 1
	if signed {
		used-- // the sign bit must agree with the unused ones
	}
	switch spare := b >> used; {
	case b >= 0x80:
		c.malformed(c.offset(), "integer representation too long: more than %d bytes for %d bits", (bits+6)/7, bits)
	case spare != 0 && (!signed || spare != 0x7f>>used):
		c.malformed(c.offset(), "integer too large for %d bits", bits)
	default:
		return true
	}
	return false
}

// length reads the number of elements in a vector. Each takes at least a byte,
// so the input's size bounds whatever the result is used to allocate.
func (c *cursor) length() int {
	start := c.offset()
	n := c.u32()
	if uint64(n) > uint64(c.left()) {
		c.malformed(start, "length out of bounds: %d announced, but only %d bytes are left", n, c.left())
		return 0
	}
	return int(n)
}

// sized reads a vector of bytes.
func (c *cursor) sized() []byte { return c.bytes(uint32(c.length())) }

func (c *cursor) name() string {
	start := c.offset()
	name := c.sized()
	if !utf8.Valid(name) {
		c.malformed(start, "malformed UTF-8 encoding in the name %s", quote(string(name)))
		return ""
	}
	return string(name)
}
