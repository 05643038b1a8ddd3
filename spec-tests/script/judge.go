package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot/runtime/abi"
	"github.com/ingot-wasm/ingot/spec-tests/machine"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// judge says what a command expects, and whether that came. The wording of
// decoding and validation errors is Ingot's own, so only their kind counts.
func judge(c *text.Command, results []machine.Value, err error) (expected string, ok bool) {
	trap, trapped := errors.AsType[machine.Trap](err)
	exhausted := abi.Trap(trap) == abi.TrapStackExhausted
	threw := abi.Trap(trap) == abi.TrapUncaughtException
	fault, faulty := errors.AsType[*wasm.Error](err)
	switch c.Kind {
	case text.AssertReturn:
		return machine.FormatValues(c.Results), err == nil && slices.EqualFunc(c.Results, results, matches)
	case text.AssertTrap, text.AssertUninstantiable:
		return fmt.Sprintf("trap %q", c.Message), trapped && !exhausted && !threw && says(abi.Trap(trap).Message(), c.Message)
	case text.AssertExhaustion:
		return fmt.Sprintf("exhaustion %q", c.Message), exhausted && says(abi.Trap(trap).Message(), c.Message)
	case text.AssertException:
		return "an uncaught exception", threw
	case text.AssertMalformed:
		return fmt.Sprintf("a malformed module: %q", c.Message), faulty && fault.Kind == wasm.Malformed
	case text.AssertInvalid:
		return fmt.Sprintf("an invalid module: %q", c.Message), faulty && fault.Kind == wasm.Invalid
	case text.AssertUnlinkable:
		link, unlinkable := errors.AsType[*machine.LinkError](err)
		return fmt.Sprintf("an unlinkable module: %q", c.Message), unlinkable && says(link.Reason, c.Message)
	}
	return "success", err == nil
}

// says reports whether a message starts with the expected one. The reference
// interpreter ends some with an index, which compiled code does not keep.
func says(message, expected string) bool {
	return strings.HasPrefix(message, expected) || message+" " == strings.TrimRight(expected, "0123456789")
}

func matches(pattern text.Value, v machine.Value) bool {
	switch {
	case len(pattern.Either) > 0:
		return slices.ContainsFunc(pattern.Either, func(p text.Value) bool { return matches(p, v) })
	case pattern.Null:
		return v.IsNull() && (pattern.Type == 0 || machine.Hierarchy(pattern.Type) == v.Type)
	case pattern.NonNull:
		return v.Is(pattern.Type)
	case pattern.Type != v.Type:
		return false
	case v.Type.IsRef():
		return machine.FromScript(pattern) == v
	}
	return pattern.MatchesBits(v.Bits[0], v.Bits[1])
}

// describe says what came of a command.
func describe(c *text.Command, results []machine.Value, err error) string {
	fault, faulty := errors.AsType[*wasm.Error](err)
	switch {
	case faulty && fault.Kind == wasm.Malformed:
		return "a malformed module: " + err.Error()
	case faulty && fault.Kind == wasm.Invalid:
		return "an invalid module: " + err.Error()
	case errors.Is(err, machine.Trap(abi.TrapUncaughtException)): // to a script, it is no trap
		return "an uncaught exception"
	case err != nil:
		return err.Error()
	case instantiates(c.Kind):
		return "an instance"
	case c.Action == nil:
		return "a valid module"
	}
	shown := make([]fmt.Stringer, len(results))
	for i, v := range results {
		shown[i] = v
		if v.Type == wasm.V128 && i < len(c.Results) {
			shown[i] = text.Value{Type: v.Type, Lo: v.Bits[0], Hi: v.Bits[1], Shape: shapeOf(c.Results[i])}
		}
	}
	return machine.FormatValues(shown)
}

// shapeOf returns the lanes that a pattern expects, in which a result reads best.
func shapeOf(pattern text.Value) text.Shape {
	for len(pattern.Either) > 0 {
		pattern = pattern.Either[0]
	}
	return pattern.Shape
}
