// Package runtime uses every part of the subset. Tests run each exported
// function as Go compiles it and as fromgo translates it, and compare.
package runtime

import "unsafe"

func mix(h, v uint64) uint64 { return (h ^ v) * 0x100000001b3 }

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func equalStrings(a, b string) bool {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return false
		}
	}
	return len(a) == len(b)
}

func Narrow(a, b uint64) uint64 {
	h := uint64(int8(a) + int8(b))
	h = mix(h, uint64(uint8(a)*uint8(b)))
	h = mix(h, uint64(int16(a)-int16(b)))
	h = mix(h, uint64(^uint16(a)))
	h = mix(h, uint64(-int8(a)))
	h = mix(h, uint64(uint32(int8(a))))
	h = mix(h, uint64(int32(a)&^int32(b)))
	c := uint8(a)
	c++
	c -= uint8(b)
	return mix(h, uint64(c))
}

func Shifts(a, b uint64) uint64 {
	h := mix(a<<b, a>>b)
	h = mix(h, uint64(int64(a)>>b))
	h = mix(h, uint64(int8(a)>>uint8(b)))
	h = mix(h, uint64(uint16(a)<<uint32(b)))
	h = mix(h, uint64(int32(a)>>7)+uint64(uint32(a)<<3))
	return mix(h, 1<<(b&127))
}

func SignedShiftCount(a, b uint64) uint64 { return a << int8(b) }
func DivideUnsigned(a, b uint64) uint64   { return mix(a/b, a%b) + a/10 }
func DivideSigned(a, b uint64) uint64 {
	return mix(uint64(int64(a)/int64(b)), uint64(int64(a)%int64(b)))
}
func DivideNarrow(a, b uint64) uint64 { return mix(uint64(int8(a)/int8(b)), uint64(int32(a)%int32(b))) }

func Compare(a, b uint64) uint64 {
	h := truth(a < b) | truth(int64(a) <= int64(b))<<1 | truth(int8(a) > int8(b))<<2 | truth(uint32(a) >= uint32(b))<<3
	both, either := a > 1 && b > 1, a == 0 || !(b != 0)
	h |= truth(both)<<4 | truth(either != both)<<5
	return mix(mix(h, uint64(min(int32(a), int32(b), 9))), max(a, b))
}

func count(n *uint64, result bool) bool {
	*n++
	return result
}

func ShortCircuit(a, b uint64) uint64 {
	var calls uint64
	if count(&calls, a&1 == 0) && count(&calls, b&1 == 0) || !count(&calls, a < b) {
		calls += 100
	}
	return calls
}

func Loops(a, b uint64) uint64 {
	h := uint64(0)
outer:
	for i := range uint8(a % 9) {
		for j := 0; ; j++ {
			switch k := j + int(i); {
			case k == int(b%7):
				continue outer
			case k > 9:
				break outer
			case j == 3:
				break
			default:
				if k&1 == 0 {
					continue
				}
			}
			h = mix(h, uint64(j))
			i++
		}
	}
	for range int8(b) {
		h++
	}
	return h
}

func Switch(a, b uint64) uint64 {
	switch a % 5 {
	default:
		return 7
	case 1, b:
		return 8
	case 2:
	}
	return 9
}

type inner struct {
	small int8
	pair  [3]int16
}

type outer struct {
	flag bool
	inner
	text string
	next *outer
	many [20]uint64
}

func (o *outer) sum() (total uint64) {
	for ; o != nil; o = o.next {
		total = mix(total, uint64(o.small)+uint64(o.pair[2])+uint64(len(o.text))+o.many[19]+truth(o.flag))
	}
	return
}

func Structs(a, b uint64) uint64 {
	first := outer{inner: inner{int8(a), [3]int16{2: int16(b)}}, text: "abc"}
	second := first
	second.flag, second.next, second.many[19] = true, &first, a
	first.inner = inner{small: int8(first.pair[2]), pair: [3]int16{1, 2, int16(first.small)}}
	second.next.small--
	return second.sum() + (&outer{}).sum()
}

func ZeroedEachTime(a, _ uint64) uint64 {
	h := uint64(0)
	for range 3 {
		var small inner
		var large outer
		var n uint64
		small.small++
		large.many[7] += a
		n++
		h = mix(h, uint64(small.small)+large.many[7]+n)
	}
	return h
}

type counter uint32

func (c *counter) add(n uint64) { *c += counter(n) }
func (c counter) twice() uint64 { return 2 * uint64(c) }

func Methods(a, b uint64) uint64 {
	c := counter(a)
	c.add(b)
	p := &c
	return p.twice() + c.twice()
}

func several(a uint64, s string) (uint64, string, bool, int8) {
	if a == 0 {
		return 1, "", false, -1
	}
	return a + 1, s[1:], true, int8(a)
}

func swapped(a, b uint64) (uint64, uint64) { return b, a }

func Tuples(a, b uint64) uint64 {
	n, s, _, small := several(a, "four")
	a, b = b, a
	var x, y = swapped(a, n)
	return mix(mix(swapped(x, y)), b+uint64(len(s))+uint64(small))
}

func Index(a, b uint64) uint64 {
	values := [4]uint16{10, 20, 30, 40}
	return uint64(values[a]) + uint64("xyz"[int8(b)])
}

func Slices(a, b uint64) uint64 {
	values := [...]uint32{1, 2, 3, 4, 5, 6, 7, 8}
	part := values[a:b]
	h := uint64(copy(values[1:], part))
	clear(part[len(part)/2:])
	for i, v := range values {
		values[7] = 99
		h = mix(h, uint64(v)+uint64(i))
	}
	for _, v := range &values {
		h = mix(h, uint64(v))
	}
	var none []byte
	return h + truth(none == nil) + truth(nil != part)
}

func Strings(a, b uint64) uint64 {
	const text = "ab\x00abé"
	x, y := text[a%3:a%3+2], text[b%4:b%4+b%3]
	switch x {
	case y:
		return 1
	case "ab":
		return 2 + truth(y != "")
	}
	return 4
}

var global struct {
	bytes [16]byte
	view  []byte
}

func Unsafe(a, b uint64) uint64 {
	clear(global.bytes[:])
	*(*uint64)(unsafe.Add(unsafe.Pointer(&global.bytes), 8)) = a
	global.view = unsafe.Slice(&global.bytes[8], 1+b%8)
	text := unsafe.String(unsafe.SliceData(global.view), len(global.view))
	offset := uintptr(unsafe.Pointer(unsafe.StringData(text))) - uintptr(unsafe.Pointer(&global))
	return mix(uint64(text[len(text)-1]), uint64(offset+unsafe.Sizeof(global)))
}

func Recursive(a, b uint64) uint64 {
	if a%8 == 0 {
		return b
	}
	return mix(Recursive(a%8-1, b), a)
}
