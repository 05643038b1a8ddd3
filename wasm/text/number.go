package text

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

var (
	errNotNumber  = errors.New("not a number")
	errOutOfRange = errors.New("constant out of range")
)

func hexValue(c byte) (value uint64, ok bool) {
	switch {
	case '0' <= c && c <= '9':
		return uint64(c - '0'), true
	case 'a' <= c|0x20 && c|0x20 <= 'f':
		return uint64(c|0x20-'a') + 10, true
	}
	return 0, false
}

// cutDigits splits s after a run of digits with single underscores between them.
func cutDigits(s string, base uint64) (digits, rest string) {
	isDigit := func(i int) bool {
		if i >= len(s) {
			return false
		}
		value, ok := hexValue(s[i])
		return ok && value < base
	}
	n := 0
	for isDigit(n) || n > 0 && isDigit(n+1) && s[n] == '_' {
		n++
	}
	return s[:n], s[n:]
}

func cutBase(s string) (base uint64, rest string) {
	if rest, ok := strings.CutPrefix(s, "0x"); ok {
		return 16, rest
	}
	return 10, s
}

func cutSign(s string) (sign byte, rest string) {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[0], s[1:]
	}
	return 0, s
}

// parseUint reads a literal without a sign that fits in the given bits.
func parseUint(s string, bits int) (uint64, error) {
	base, s := cutBase(s)
	digits, rest := cutDigits(s, base)
	if digits == "" || rest != "" {
		return 0, errNotNumber
	}
	n, err := strconv.ParseUint(strings.ReplaceAll(digits, "_", ""), int(base), bits)
	if err != nil {
		return 0, errOutOfRange
	}
	return n, nil
}

// parseInt reads a signed or unsigned literal and returns its bits, zero-extended.
func parseInt(s string, bits int) (uint64, error) {
	sign, s := cutSign(s)
	n, err := parseUint(s, bits)
	switch half := uint64(1) << (bits - 1); {
	case err != nil:
		return 0, err
	case sign == '+' && n >= half, sign == '-' && n > half:
		return 0, errOutOfRange
	case sign == '-':
		return -n & (1<<bits - 1), nil
	}
	return n, nil
}

func formatInt(value uint64, bits int) string {
	return strconv.FormatInt(int64(value<<(64-bits))>>(64-bits), 10)
}

// floatFormat is the layout of an IEEE 754 binary number.
type floatFormat struct{ bits, fraction int }

func floatFormatOf(bits int) floatFormat {
	if bits == 32 {
		return floatFormat{32, 23}
	}
	return floatFormat{64, 52}
}

func (f floatFormat) sign() uint64         { return 1 << (f.bits - 1) }
func (f floatFormat) infinity() uint64     { return f.sign() - 1<<f.fraction }
func (f floatFormat) canonicalNaN() uint64 { return f.infinity() | 1<<(f.fraction-1) }

// parseFloat reads a literal and returns its bits, zero-extended.
func parseFloat(s string, bits int) (uint64, error) {
	format := floatFormatOf(bits)
	sign, s := cutSign(s)
	magnitude, err := parseMagnitude(s, format)
	if sign == '-' {
		magnitude |= format.sign()
	}
	return magnitude, err
}

func parseMagnitude(s string, format floatFormat) (uint64, error) {
	switch {
	case s == "inf":
		return format.infinity(), nil
	case s == "nan":
		return format.canonicalNaN(), nil
	case strings.HasPrefix(s, "nan:0x"):
		payload, err := parseUint(s[len("nan:"):], format.fraction)
		if err == nil && payload == 0 {
			err = errOutOfRange
		}
		return format.infinity() | payload, err
	}
	literal, ok := goFloatLiteral(s)
	if !ok {
		return 0, errNotNumber
	}
	value, err := strconv.ParseFloat(literal, format.bits)
	if err != nil {
		return 0, errOutOfRange
	}
	if format.bits == 32 {
		return uint64(math.Float32bits(float32(value))), nil
	}
	return math.Float64bits(value), nil
}

// goFloatLiteral checks s against the text format's grammar, which is stricter
// than Go's, and rewrites it for strconv, which rounds correctly.
func goFloatLiteral(s string) (literal string, ok bool) {
	base, rest := cutBase(s)
	whole, rest := cutDigits(rest, base)
	if whole == "" {
		return "", false
	}
	if fraction, ok := strings.CutPrefix(rest, "."); ok {
		_, rest = cutDigits(fraction, base)
	}
	marker := byte('e')
	if base == 16 {
		marker = 'p'
	}
	switch {
	case rest == "" && base == 16:
		s += "p0"
	case rest == "":
	case rest[0]|0x20 != marker:
		return "", false
	default:
		_, exponent := cutSign(rest[1:])
		if digits, rest := cutDigits(exponent, 10); digits == "" || rest != "" {
			return "", false
		}
	}
	return strings.ReplaceAll(s, "_", ""), true
}

// formatFloat writes the shortest literal that reads back as the same bits.
func formatFloat(value uint64, bits int) string {
	format, sign := floatFormatOf(bits), ""
	if value&format.sign() != 0 {
		value, sign = value&^format.sign(), "-"
	}
	switch {
	case value == format.infinity():
		return sign + "inf"
	case value == format.canonicalNaN():
		return sign + "nan"
	case value > format.infinity():
		return sign + "nan:0x" + strconv.FormatUint(value-format.infinity(), 16)
	case bits == 32:
		return sign + strconv.FormatFloat(float64(math.Float32frombits(uint32(value))), 'g', -1, 32)
	}
	return sign + strconv.FormatFloat(math.Float64frombits(value), 'g', -1, 64)
}
