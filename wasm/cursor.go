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

func (c *cursor) byte() byte {
	if c.pos >= len(c.data) {
		c.malformed(c.offset(), "unexpected end of section or function")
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

// leb reads a LEB128 number of the given width, sign-extended if signed.
// Padding is allowed up to the number of bytes that the width can need.
func (c *cursor) leb(bits uint, signed bool) (value uint64) {
	start := c.offset()
	for shift := uint(0); ; shift += 7 {
		b := c.byte()
		if c.err != nil {
			return 0
		}
		value |= uint64(b&0x7f) << shift
		if used := bits - shift; used <= 7 {
			if b >= 0x80 {
				c.malformed(start, "integer representation too long: more than %d bytes for %d bits", (bits+6)/7, bits)
				return 0
			}
			if signed {
				used-- // the sign bit must agree with the unused ones
			}
			if spare := b >> used; spare != 0 && (!signed || spare != 0x7f>>used) {
				c.malformed(start, "integer too large for %d bits", bits)
				return 0
			}
		}
		if b < 0x80 {
			if signed && b&0x40 != 0 {
				value |= ^uint64(0) << (shift + 7)
			}
			return value
		}
	}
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

func (c *cursor) valType() ValType {
	t := ValType(c.peek())
	if t >= V128 && t <= I32 {
		c.pos++
		return t
	}
	return c.refTypeOr("value type")
}

func (c *cursor) refType() ValType { return c.refTypeOr("reference type") }

// refTypeOr reads a reference type, where wanted says what else would have done.
func (c *cursor) refTypeOr(wanted string) ValType {
	start := c.offset()
	code := c.byte()
	if t := ValType(code); t == FuncRef || t == ExternRef {
		return t
	}
	if later, ok := laterTypes[code]; ok {
		c.needs(start, later.feature, "the type "+later.name)
	}
	c.malformed(start, "malformed %s %#02x", wanted, code)
	return 0
}
