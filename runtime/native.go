package runtime

import (
	"fmt"
	"reflect"
)

// Stubs and generated code call these, which the Go toolchain cannot see.
var _ = []any{start, trapped, outOfRange, equalStrings, findLanding, uncaught}

func nativeFuncAddress(fn any) uintptr { return reflect.ValueOf(fn).Pointer() }

func nativeUnavailable(intrinsic string, args ...any) {
	panic(fmt.Sprintf("%s%v works only in code that Ingot compiled", intrinsic, args))
}
